import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { type Sample, select } from '../../evaluators/statistics/observations.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import type { Metric } from '../evaluations/metric.ts';
import { measure } from '../evaluations/summarize.ts';
import { slotsOf, uncheckedVector } from '../evaluations/vectors.ts';
import type { Context } from '../platform/graphql/context.ts';

/** An entry's evaluations: for each dataset, one for each seed. All of a dataset's cover the same examples. */
export type Grid = Evaluation[][];

/** Pools an entry's seeds and datasets, over all of their examples or over a slice. */
export class Pooling {
  constructor(
    private readonly context: Context,
    /** For each dataset's id, the positions of the slice. */
    private readonly slice: Map<string, number[]> | null,
  ) {}

  samples(grid: Grid, metric: MetricName): Promise<Sample[]> {
    return Promise.all(
      grid.map(async (seeds) => {
        const found = await Promise.all(seeds.map(({ id }) => uncheckedVector(this.context, [id, metric])));
        const runs = found.filter((vector) => vector !== null);
        const positions = this.slice?.get(seeds[0]!.datasetId);
        if (!positions || !runs[0]) return { runs };
        const slots = slotsOf(runs[0], positions);
        return { runs: runs.map((run) => select(run, slots)) };
      }),
    );
  }

  /** Null where there is no data. A lone, whole evaluation's is the one that it stored. */
  async metric(grid: Grid, name: MetricName): Promise<Metric | null> {
    const [only, ...others] = grid.flat();
    if (others.length === 0 && !this.slice) return only!.metrics.find((metric) => metric.name === name) ?? null;
    return measure(name, await this.samples(grid, name));
  }
}
