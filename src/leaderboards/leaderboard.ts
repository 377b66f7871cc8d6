import { Args, ArgsType, Ctx, ID, ObjectType } from 'type-graphql';
import { METRIC_NAMES, type MetricName } from '../../evaluators/metrics/registry.ts';
import { Dataset } from '../datasets/dataset.ts';
import { TagInput } from '../datasets/datasets.inputs.ts';
import { seesLabels } from '../datasets/label-policy.ts';
import { positionsByTag } from '../datasets/tags.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import { UserError } from '../platform/errors.ts';
import { type Connection, defineConnection, type Keyset, PageArgs, paginate } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { candidatesOn } from './candidates.ts';
import { decideEligibility, type Eligibility, Exclusion } from './eligibility.ts';
import { LeaderboardEntry } from './entry.ts';
import { Pooling } from './pooling.ts';
import { comparePlaces, type Place, placeOf, rankEntries } from './rank-entries.ts';

@ArgsType()
export class LeaderboardArgs {
  @NonNull(() => [ID], 'One dataset, or several to average over.')
  datasetIds!: string[];

  @NonNull(() => MetricNameEnum, 'What to rank by.')
  metric!: MetricName;

  @Nullable(
    () => [ID],
    'Rank the examples that these evaluations cover, one for each dataset. By default the whole dataset if any ' +
      'evaluation covers it, and otherwise the sample that most entries share.',
  )
  sameExamplesAs?: string[] | null;

  @Nullable(() => TagInput, 'Rank on the examples with this tag alone.')
  tag?: TagInput | null;
}

type View = Omit<LeaderboardArgs, 'datasetIds'>;

const EntryConnection = defineConnection(LeaderboardEntry);
const ExclusionConnection = defineConnection(Exclusion);

const byPlace: Keyset<LeaderboardEntry, Place> = {
  keyOf: placeOf,
  isKey: (value): value is Place =>
    Array.isArray(value) && typeof value[0] === 'number' && typeof value[1] === 'string',
};

const byEvaluation: Keyset<Exclusion, string> = {
  keyOf: ({ evaluation }) => evaluation.id,
  isKey: (value) => typeof value === 'string',
};

@ObjectType({ description: 'The evaluations that the caller may see and that can be compared, ranked.' })
export class Leaderboard {
  @NonNull(() => [Dataset], 'What it ranks on.')
  datasets!: Dataset[];

  @NonNull(() => MetricNameEnum, 'What it ranks by.')
  metric!: MetricName;

  view!: View;

  static on(datasets: Dataset[], view: View): Leaderboard {
    return Object.assign(new Leaderboard(), { datasets, metric: view.metric, view });
  }

  @NonNull(() => [MetricNameEnum], 'The metrics that its evaluations have, and that it could rank by.')
  async availableMetrics(@Ctx() context: Context): Promise<MetricName[]> {
    const found = new Set((await this.candidates(context)).flatMap(({ metrics }) => metrics.map(({ name }) => name)));
    return METRIC_NAMES.filter((name) => found.has(name));
  }

  @NonNull(() => EntryConnection, 'Best first.')
  entries(@Args(() => PageArgs) page: PageArgs, @Ctx() context: Context): Promise<Connection<LeaderboardEntry>> {
    return paginate(page, byPlace, async (after) => {
      const [{ entries }, slice] = await Promise.all([this.eligibility(context), this.slice(context)]);
      const ranked = await rankEntries(new Pooling(context, slice), entries, this.metric);
      return ranked.filter((entry) => !after || comparePlaces(placeOf(entry), after) > 0);
    });
  }

  @NonNull(() => ExclusionConnection, 'Every other evaluation on these datasets, with the reason. Newest first.')
  exclusions(@Args(() => PageArgs) page: PageArgs, @Ctx() context: Context): Promise<Connection<Exclusion>> {
    return paginate(page, byEvaluation, async (after) =>
      (await this.eligibility(context)).exclusions.filter(({ evaluation }) => !after || evaluation.id < after),
    );
  }

  async candidates(context: Context): Promise<Evaluation[]> {
    return (await Promise.all(this.datasets.map(({ id }) => candidatesOn(context, id)))).flat();
  }

  private async eligibility(context: Context): Promise<Eligibility> {
    return decideEligibility(
      this.datasets,
      this.metric,
      await this.candidates(context),
      this.view.sameExamplesAs ?? [],
    );
  }

  private async slice(context: Context): Promise<Map<string, number[]> | null> {
    const { tag } = this.view;
    if (!tag) return null;
    const found = await Promise.all(
      this.datasets.map(async (dataset) =>
        seesLabels(context, dataset) ? positionsByTag(context.database, dataset.id, tag.name, tag.value) : [],
      ),
    );
    const lacking = this.datasets.find((_, index) => found[index]!.length === 0);
    if (lacking)
      throw new UserError(
        'NOT_FOUND',
        `No example of ${lacking.name} has that tag. Dataset.tags lists those that it has.`,
      );
    return new Map(this.datasets.map(({ id }, index) => [id, found[index]![0]!.positions]));
  }
}
