import { scorerVersion } from '../../evaluators/score-episode.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { rescoreEvaluation } from '../evaluations/rescoring/rescore.ts';
import type { Rescoring } from '../evaluations/rescoring/rescoring.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { candidatesOn } from './candidates.ts';

/** A dataset's team keeps its whole leaderboard up to date; any other team, its own evaluations there. */
export async function rescoreLeaderboard(context: TeamContext, datasetIds: string[]): Promise<Rescoring[]> {
  const { teamId } = context.caller;
  const datasets = await Promise.all(
    [...new Set(datasetIds)].map((id) => datasetScope.require(context, 'datasetIds', id)),
  );
  const rescorings: Rescoring[] = [];
  for (const dataset of datasets) {
    for (const evaluation of await candidatesOn(context, dataset.id)) {
      const isStale =
        evaluation.status === 'SUCCEEDED' && evaluation.scorerVersion < scorerVersion(dataset.answerType!);
      if (isStale && [dataset.teamId, evaluation.teamId].includes(teamId))
        rescorings.push(await rescoreEvaluation(context, evaluation.id));
    }
  }
  return rescorings;
}
