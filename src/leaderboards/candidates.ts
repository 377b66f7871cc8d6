import { visibleEvaluations } from '../evaluations/evaluation-scope.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import type { Context } from '../platform/graphql/context.ts';
import { loader } from '../platform/graphql/loader.ts';
import { groupBy } from '../platform/group-by.ts';

/** The evaluations that a leaderboard ranks or excludes: those that the caller sees, less those of deleted models. */
export function candidatesQuery(context: Context): ReturnType<typeof visibleEvaluations> {
  return visibleEvaluations(context).andWhere('model.deleted_at IS NULL');
}

/** Newest first. */
export const candidatesOn = loader<string, Evaluation[]>(async (context, datasetIds) => {
  const query = candidatesQuery(context).andWhere('evaluation.dataset_id = ANY (:datasetIds)', { datasetIds });
  const byDataset = groupBy(await query.orderBy('evaluation.id', 'DESC').getMany(), ({ datasetId }) => datasetId);
  return datasetIds.map((id) => byDataset.get(id) ?? []);
});
