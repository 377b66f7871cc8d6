import { forStatistics, measure } from '../../evaluators/metrics/measure.ts';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { type Sample, select } from '../../evaluators/statistics/observations.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import { countOutcomes, type Metric, type OutcomeCount } from '../evaluations/metric.ts';
import { outcomesAt, slotsOf, uncheckedVector } from '../evaluations/vectors.ts';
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

  /** Ready for tests. */
  async samples(grid: Grid, metric: MetricName): Promise<Sample[]> {
    return forStatistics(metric, await this.#observations(grid, metric));
  }

  #observations(grid: Grid, metric: MetricName): Promise<Sample[]> {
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

  /** The counts are totals. The shares weigh each dataset alike, as the score does. */
  async outcomes(grid: Grid): Promise<OutcomeCount[]> {
    const ofEvaluation = async ({ id, datasetId, outcomes, metrics }: Evaluation): Promise<OutcomeCount[]> => {
      const positions = this.slice?.get(datasetId);
      const vector = positions && (await uncheckedVector(this.context, [id, metrics[0]!.name]));
      return vector ? outcomesAt(vector, slotsOf(vector, positions)) : outcomes;
    };
    const byDataset = await Promise.all(
      grid.map(async (seeds) => countOutcomes((await Promise.all(seeds.map(ofEvaluation))).flat())),
    );
    return countOutcomes(byDataset.flat()).map((total, index) => ({
      ...total,
      share: byDataset.reduce((sum, counts) => sum + counts[index]!.share, 0) / byDataset.length,
    }));
  }

  /** Null where there is no data. A lone, whole evaluation's is the one that it stored. */
  async metric(grid: Grid, name: MetricName): Promise<Metric | null> {
    const [only, ...others] = grid.flat();
    if (others.length === 0 && !this.slice) return only!.metrics.find((metric) => metric.name === name) ?? null;
    return measure(name, await this.#observations(grid, name));
  }
}
