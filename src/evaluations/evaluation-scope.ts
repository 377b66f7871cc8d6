import type { SelectQueryBuilder } from 'typeorm';
import { datasetScope } from '../datasets/dataset.ts';
import { seesLabels, seesLabelsSql, sharesLabels, sharesLabelsSql } from '../datasets/label-policy.ts';
import { modelScope } from '../models/model.ts';
import { notFound } from '../platform/errors.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { isPublished, publishedSql } from '../teams/named.ts';
import { Evaluation } from './evaluation.ts';

// An evaluation is seen by its own team, and by anyone while its model and its dataset are both published.
// Its scores and results would give hidden labels away, so on those it is seen only if it is the dataset's team's own,
// and then by that team alone. Every road to a score starts here; a challenge shows its own figures in their place.

export const uncheckedEvaluation = entityLoader(Evaluation);

export async function visibleEvaluation(context: Context, id: string): Promise<Evaluation | null> {
  const evaluation = await uncheckedEvaluation(context, id);
  if (!evaluation) return null;
  const [model, dataset] = await Promise.all([
    modelScope.unchecked(context, evaluation.modelId),
    datasetScope.unchecked(context, evaluation.datasetId),
  ]);
  const isOwn = evaluation.teamId === context.caller?.teamId;
  const isShared = isPublished(model!) && isPublished(dataset!) && sharesLabels(dataset!);
  return (isOwn && seesLabels(context, dataset!)) || isShared ? evaluation : null;
}

/** A query in which `evaluation`, `model` and `dataset` can be named. */
export function visibleEvaluations({ database, caller }: Context): SelectQueryBuilder<Evaluation> {
  return database
    .createQueryBuilder(Evaluation, 'evaluation')
    .innerJoin('model', 'model', 'model.id = evaluation.model_id')
    .innerJoin('dataset', 'dataset', 'dataset.id = evaluation.dataset_id')
    .where(
      `(evaluation.team_id = :teamId AND ${seesLabelsSql('dataset')}
        OR ${publishedSql('model')} AND ${publishedSql('dataset')} AND ${sharesLabelsSql('dataset')})`,
      {
        teamId: caller?.teamId ?? null,
      },
    );
}

export async function requireOwnEvaluation(context: TeamContext, field: string, id: string): Promise<Evaluation> {
  const evaluation = await visibleEvaluation(context, id);
  if (evaluation?.teamId !== context.caller.teamId) throw notFound(field, 'evaluation', id);
  return evaluation;
}
