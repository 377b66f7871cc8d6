import { Ctx, Float, Int, ObjectType } from 'type-graphql';
import { metrics } from '../../evaluators/metrics/registry.ts';
import { seedSpread } from '../../evaluators/statistics/estimate.ts';
import type { RankRange } from '../../evaluators/statistics/ranks.ts';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { Metric, OutcomeCount } from '../evaluations/metric.ts';
import { Model, modelScope } from '../models/model.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Notice } from '../platform/graphql/notice.ts';
import type { Grid, Pooling } from './pooling.ts';

@ObjectType({ description: "An entry's figures on one dataset, its seeds pooled." })
class DatasetMetrics {
  constructor(
    private readonly seeds: Evaluation[],
    private readonly pooling: Pooling,
  ) {}

  @Nullable(() => Dataset, 'The dataset.')
  dataset(@Ctx() context: Context): Promise<Dataset | null> {
    return datasetScope.linked(context, this.seeds[0]!.datasetId);
  }

  @NonNull(() => [OutcomeCount], 'How its examples ended there.')
  outcomes(): Promise<OutcomeCount[]> {
    return this.pooling.outcomes([this.seeds]);
  }

  @NonNull(() => [Metric], 'Every metric that it has there.')
  async metrics(): Promise<Metric[]> {
    const found = await Promise.all(this.seeds[0]!.metrics.map(({ name }) => this.pooling.metric([this.seeds], name)));
    return found.filter((metric) => metric !== null);
  }
}

@ObjectType({ description: 'How a score varies from seed to seed.' })
class SeedSpread {
  @NonNull(() => [Int], 'The seeds that every dataset was evaluated under.')
  seeds!: number[];

  @NonNull(() => Float, "The mean of the seeds' scores.")
  mean!: number;

  @NonNull(() => Float, 'Their sample standard deviation.')
  standardDeviation!: number;
}

@ObjectType({ description: 'One model under one set of settings, its seeds pooled.' })
export class LeaderboardEntry {
  @NonNull(() => Int, 'From 1. Equal scores share a rank.')
  rank!: number;

  @NonNull(() => String, 'Its strategy and settings in a few words.')
  label!: string;

  @NonNull(() => Metric, "The leaderboard's metric, averaged over the datasets.")
  score!: Metric;

  /** Identifies the entry within its leaderboard. */
  key!: string;
  grid!: Grid;
  pooling!: Pooling;
  /** Tests the whole leaderboard in pairs, once, when first asked. */
  range!: () => Promise<RankRange>;

  @NonNull(() => Int, "The best rank that paired tests, with Holm's correction, cannot rule out.")
  async bestRank(): Promise<number> {
    return (await this.range()).bestRank;
  }

  @NonNull(() => Int, 'The worst such rank.')
  async worstRank(): Promise<number> {
    return (await this.range()).worstRank;
  }

  @Nullable(() => Model, 'The model.')
  model(@Ctx() context: Context): Promise<Model | null> {
    return modelScope.linked(context, this.grid[0]![0]!.modelId);
  }

  @NonNull(() => Boolean, 'Scored from submitted predictions, not from calls that the service made.')
  selfReported(): boolean {
    return this.grid[0]![0]!.selfReported();
  }

  @NonNull(() => [DatasetMetrics], 'A column for each dataset, in the order asked for.')
  byDataset(): DatasetMetrics[] {
    return this.grid.map((seeds) => new DatasetMetrics(seeds, this.pooling));
  }

  @NonNull(() => [Evaluation], 'The evaluations that it stands on.')
  evaluations(): Evaluation[] {
    return this.grid.flat();
  }

  @NonNull(() => [OutcomeCount], 'How its examples ended: the truncated and unanswered shares, among others.')
  outcomes(): Promise<OutcomeCount[]> {
    return this.pooling.outcomes(this.grid);
  }

  @NonNull(() => [Notice], 'One of each kind of notice that those evaluations have.')
  notices(): Notice[] {
    return [
      ...new Map(this.evaluations().flatMap(({ notices }) => notices.map((notice) => [notice.code, notice]))).values(),
    ];
  }

  @Nullable(() => SeedSpread, 'Null with fewer than two seeds.')
  async seedSpread(): Promise<SeedSpread | null> {
    const seeds = this.grid[0]!.map(({ seed }) => seed).filter((seed) =>
      this.grid.every((row) => row.some((it) => it.seed === seed)),
    );
    if (seeds.length < 2) return null;
    const common = this.grid.map((row) => row.filter(({ seed }) => seeds.includes(seed)));
    const spread = seedSpread(await this.pooling.samples(common, this.score.name), metrics[this.score.name].estimand);
    return spread && { seeds, ...spread };
  }
}
