import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { type Dataset, datasetScope } from '../datasets/dataset.ts';
import { evaluationsTopic } from '../evaluations/status.ts';
import { modelScope } from '../models/model.ts';
import { digestOf } from '../platform/digest.ts';
import { quote, UserError } from '../platform/errors.ts';
import { type Connection, newestFirst } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { watch } from '../platform/graphql/watch.ts';
import { NAMED_TOPIC, type NamedListArgs } from '../teams/named.ts';
import { candidatesQuery } from './candidates.ts';
import { Leaderboard, type LeaderboardArgs } from './leaderboard.ts';

const MAX_DATASETS = 100;

function defaultMetric({ answerType, statistics }: Dataset): MetricName {
  if (statistics?.labelled) return 'JUDGMENT_BALANCED_ACCURACY';
  return answerType === 'OPEN' ? 'PASS_RATE' : 'ACCURACY';
}

/** Null if the caller may not see one of the datasets. */
export async function loadLeaderboard(context: Context, args: LeaderboardArgs): Promise<Leaderboard | null> {
  const datasetIds = [...new Set(args.datasetIds)];
  if (datasetIds.length === 0 || datasetIds.length > MAX_DATASETS) {
    throw new UserError('INVALID', `A leaderboard needs 1 to ${MAX_DATASETS} datasets.`);
  }
  const datasets = await Promise.all(datasetIds.map((id) => datasetScope.visible(context, id)));
  if (!datasets.every((dataset) => dataset !== null)) return null;

  const leaderboard = Leaderboard.on(datasets, args);
  const known = new Set((await leaderboard.candidates(context)).map(({ id }) => id));
  const stranger = args.sameExamplesAs?.find((id) => !known.has(id));
  if (stranger !== undefined)
    throw new UserError('NOT_FOUND', `${quote(stranger)} is no evaluation on these datasets.`);
  return leaderboard;
}

/** One for each dataset on which the caller sees a finished evaluation. */
export async function listLeaderboards(context: Context, args: NamedListArgs): Promise<Connection<Leaderboard>> {
  const finished = candidatesQuery(context).select('evaluation.dataset_id').andWhere(`evaluation.status = 'SUCCEEDED'`);
  const { nodes, pageInfo } = await newestFirst(
    args,
    datasetScope.list(context, args).andWhere(`named.id IN (${finished.getQuery()})`),
  );
  return { pageInfo, nodes: nodes.map((dataset) => Leaderboard.on([dataset], { metric: defaultMetric(dataset) })) };
}

export async function watchLeaderboard(context: Context, args: LeaderboardArgs): Promise<AsyncIterable<Leaderboard>> {
  const read = (): Promise<Leaderboard | null> => loadLeaderboard(context, args);
  const first = await read();
  if (!first)
    throw new UserError('NOT_FOUND', 'There is no such dataset that you may see. Check the ids and your key.');

  // Other teams' private evaluations notify the same topics, and must not show even as a repeated message.
  async function versionOf(leaderboard: Leaderboard): Promise<string> {
    const evaluations = await leaderboard.candidates(context);
    const models = await Promise.all(evaluations.map(({ modelId }) => modelScope.linked(context, modelId)));
    const states = evaluations.map(({ id, status, scorerVersion, metrics }) => [id, status, scorerVersion, metrics]);
    return digestOf([states, [...leaderboard.datasets, ...models].map((named) => named?.name)]);
  }
  return watch(context, {
    topics: [NAMED_TOPIC, ...first.datasets.map(({ id }) => evaluationsTopic(id))],
    read,
    versionOf,
  });
}
