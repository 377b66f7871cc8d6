import jStat from 'jstat';
import { bootstrap } from './bootstrap.ts';
import { NORMAL_CRITICAL, studentCritical, type Interval } from './confidence.ts';
import { subtract } from './noise.ts';
import type { Estimand, Sample } from './observations.ts';
import { wilson } from './proportion.ts';
import { countExamples } from './strata.ts';
import { summarize, type Summary } from './summary.ts';

export type { Sample };

export interface Estimate {
  value: number;
  /** The 95% interval. A share always has one; another metric needs examples that differ. */
  lower: number | null;
  upper: number | null;
  /** The examples that count, whatever the number of seeds. */
  count: number;
}

export interface SeedSpread {
  mean: number;
  standardDeviation: number;
}

/** The unweighted mean over datasets, with seeds averaged within an example first. Null where there is no data. */
export function estimate(samples: Sample[], estimand: Estimand): Estimate | null {
  const summary = summarize(samples, estimand);
  if (!summary) return null;
  const interval = estimand.isShare ? shareInterval(summary) : unboundedInterval(summary);
  return {
    value: summary.value,
    lower: interval?.lower ?? null,
    upper: interval?.upper ?? null,
    count: summary.datasets.reduce((sum, classes) => sum + countExamples(classes), 0),
  };
}

function shareInterval(summary: Summary): Interval {
  const { proportion, value } = summary;
  if (proportion) return wilson(proportion.numeratorSum, proportion.count);
  const { lower, upper } = bootstrap(summary);
  return { lower: Math.max(0, Math.min(lower, value)), upper: Math.min(1, Math.max(upper, value)) };
}

function unboundedInterval(summary: Summary): Interval | null {
  const { smallestCount: count, value } = summary;
  if (count === 1) return null;
  const { lower, upper } = bootstrap(summary);
  if (subtract(upper, lower) === 0) return null;
  // A bootstrap of few examples is too narrow, by the factor that separates it from Student's interval.
  const stretch = (studentCritical(count - 1) / NORMAL_CRITICAL) * Math.sqrt((count + 1) / (count - 1));
  const canBeNegative = summary.datasets.flat().some(({ numerators }) => numerators.some((score) => score < 0));
  return {
    lower: Math.max(value - stretch * Math.max(value - lower, 0), canBeNegative ? -Infinity : 0),
    upper: value + stretch * Math.max(upper - value, 0),
  };
}

/** Run i of every sample is seed i. Null unless two seeds have a value on every dataset. */
export function seedSpread(samples: Sample[], estimand: Estimand): SeedSpread | null {
  const values = (samples[0]?.runs ?? []).flatMap((_, seed) => {
    const underSeed = samples.map(({ runs }) => ({ runs: runs.slice(seed, seed + 1) }));
    return summarize(underSeed, estimand)?.value ?? [];
  });
  if (values.length < 2) return null;
  // Measured from the first value, so that equal seeds have a spread of exactly 0.
  const offsets = values.map((value) => subtract(value, values[0]!));
  return { mean: values[0]! + jStat.mean(offsets), standardDeviation: jStat.stdev(offsets, true) };
}
