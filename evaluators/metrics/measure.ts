import { type Estimate, estimate } from '../statistics/estimate.ts';
import type { Sample } from '../statistics/observations.ts';
import { type MetricName, metrics } from './registry.ts';

export type Measurement = Estimate & { name: MetricName };

/** A metric's observations as the statistics take them. It comes after any choice of examples. */
export function forStatistics(name: MetricName, samples: Sample[]): Sample[] {
  const { linearize } = metrics[name];
  return linearize ? samples.map(({ runs }) => ({ runs: runs.map(linearize) })) : samples;
}

export function isShare(name: MetricName): boolean {
  return metrics[name].estimand.isShare || metrics[name].linearize !== undefined;
}

/** Null where there is no data. */
export function measure(name: MetricName, samples: Sample[]): Measurement | null {
  const found = estimate(forStatistics(name, samples), metrics[name].estimand);
  if (!found || !metrics[name].linearize) return found && { name, ...found };
  const bounded = (value: number): number => Math.min(Math.max(value, 0), 1);
  return {
    name,
    count: found.count,
    value: bounded(found.value),
    lower: found.lower && bounded(found.lower),
    upper: found.upper && bounded(found.upper),
  };
}
