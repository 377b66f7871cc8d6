import { Args, ArgsType, Ctx, ID, ObjectType } from 'type-graphql';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { visibleEvaluations } from '../evaluations/evaluation-scope.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import { quote, UserError } from '../platform/errors.ts';
import { type Connection, defineConnection, type Keyset, PageArgs, paginate } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { decideEligibility, type Eligibility, Exclusion } from './eligibility.ts';
import { LeaderboardEntry } from './entry.ts';
import { comparePlaces, type Place, placeOf, rankEntries } from './rank-entries.ts';

const MAX_DATASETS = 100;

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
}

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

  eligibility!: Eligibility;

  @NonNull(() => EntryConnection, 'Best first.')
  entries(@Args(() => PageArgs) page: PageArgs, @Ctx() context: Context): Promise<Connection<LeaderboardEntry>> {
    return paginate(page, byPlace, async (after) => {
      const entries = await rankEntries(context, this.eligibility.entries, this.metric);
      return entries.filter((entry) => !after || comparePlaces(placeOf(entry), after) > 0);
    });
  }

  @NonNull(() => ExclusionConnection, 'Every other evaluation on these datasets, with the reason. Newest first.')
  exclusions(@Args(() => PageArgs) page: PageArgs): Promise<Connection<Exclusion>> {
    return paginate(page, byEvaluation, (after) =>
      this.eligibility.exclusions.filter(({ evaluation }) => !after || evaluation.id < after),
    );
  }
}

/** Null if the caller may not see one of the datasets. */
export async function loadLeaderboard(context: Context, args: LeaderboardArgs): Promise<Leaderboard | null> {
  const datasetIds = [...new Set(args.datasetIds)];
  if (datasetIds.length === 0 || datasetIds.length > MAX_DATASETS) {
    throw new UserError('INVALID', `A leaderboard needs 1 to ${MAX_DATASETS} datasets.`);
  }
  const datasets = await Promise.all(datasetIds.map((id) => datasetScope.visible(context, id)));
  if (!datasets.every((dataset) => dataset !== null)) return null;

  const evaluations = await visibleEvaluations(context)
    .andWhere('evaluation.dataset_id = ANY (:datasetIds) AND model.deleted_at IS NULL', { datasetIds })
    .orderBy('evaluation.id', 'DESC')
    .getMany();
  const sameExamplesAs = args.sameExamplesAs ?? [];
  const stranger = sameExamplesAs.find((id) => !evaluations.some((evaluation) => evaluation.id === id));
  if (stranger !== undefined)
    throw new UserError('NOT_FOUND', `${quote(stranger)} is no evaluation on these datasets.`);
  const eligibility = decideEligibility(datasets, args.metric, evaluations, sameExamplesAs);
  return Object.assign(new Leaderboard(), { datasets, metric: args.metric, eligibility });
}
