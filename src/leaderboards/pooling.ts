import type { MetricName } from '../../evaluators/metrics/registry.ts';
import type { Sample } from '../../evaluators/statistics/observations.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import type { Metric } from '../evaluations/metric.ts';
import { measure } from '../evaluations/summarize.ts';
import { uncheckedVector } from '../evaluations/vectors.ts';
import type { Context } from '../platform/graphql/context.ts';

/** An entry's evaluations: for each dataset, one for each seed. All of a dataset's cover the same examples. */
export type Grid = Evaluation[][];

export function samplesOf(context: Context, grid: Grid, metric: MetricName): Promise<Sample[]> {
  return Promise.all(
    grid.map(async (seeds) => {
      const vectors = await Promise.all(seeds.map(({ id }) => uncheckedVector(context, [id, metric])));
      return { runs: vectors.filter((vector) => vector !== null) };
    }),
  );
}

/** The metric over all seeds and datasets. A lone evaluation's is the one that it stored. */
export async function pooled(context: Context, grid: Grid, metric: MetricName): Promise<Metric | null> {
  const [only, ...others] = grid.flat();
  if (others.length === 0) return only!.metrics.find(({ name }) => name === metric) ?? null;
  return measure(metric, await samplesOf(context, grid, metric));
}
