import { isDeepStrictEqual } from 'node:util';
import type { EntityManager } from 'typeorm';
import { scoreEpisode, scorerVersion } from '../../../evaluators/score-episode.ts';
import { Dataset } from '../../datasets/dataset.ts';
import { bulkTransaction } from '../../platform/database/bulk.ts';
import { UserError } from '../../platform/errors.ts';
import type { Context } from '../../platform/graphql/context.ts';
import { newId } from '../../platform/ids.ts';
import type { Evaluation } from '../evaluation.ts';
import { updateScores } from '../result-store.ts';
import { change, lockEvaluation } from '../status.ts';
import { summarizeResults } from '../summarize.ts';
import { wholeResults } from '../whole-results.ts';
import { Rescoring, ResultChange } from './rescoring.ts';

/** Scores a locked evaluation's stored episodes again with today's scorer, and records what changes. It calls no model. */
export async function rescoreResults(transaction: EntityManager, evaluation: Evaluation): Promise<Rescoring> {
  const { answerType } = await transaction.findOneByOrFail(Dataset, { id: evaluation.datasetId });
  const rescoring = transaction.create(Rescoring, {
    id: newId('rescoring'),
    evaluationId: evaluation.id,
    fromVersion: evaluation.scorerVersion,
    toVersion: scorerVersion(answerType!),
    previousMetrics: evaluation.metrics,
    changedCount: 0,
    createdAt: new Date(),
  });
  if (rescoring.fromVersion > rescoring.toVersion)
    throw new UserError('WRONG_STATUS', 'A newer release has scored it already.', ['input', 'id']);
  for await (const results of wholeResults(transaction, evaluation)) {
    const changed = results.flatMap(({ position, example, episode, ...before }) => {
      const score = scoreEpisode(answerType!, example.content, episode);
      return isDeepStrictEqual(score, before) ? [] : [{ position, score, before }];
    });
    if (changed.length === 0) continue;
    rescoring.changedCount += changed.length;
    await updateScores(transaction, evaluation.id, changed);
    await transaction.insert(
      ResultChange,
      changed.map(({ position, before }) => ({
        rescoringId: rescoring.id,
        evaluationId: evaluation.id,
        position,
        previousOutcome: before.outcome,
        previousAnswer: before.answer,
        previousObservations: before.observations,
      })),
    );
  }
  if (rescoring.changedCount > 0 || rescoring.fromVersion !== rescoring.toVersion)
    await transaction.insert(Rescoring, rescoring);
  await change(transaction, evaluation, { scorerVersion: rescoring.toVersion });
  return rescoring;
}

/** For an evaluation that the caller may re-score. */
export async function rescoreEvaluation(context: Context, id: string): Promise<Rescoring> {
  const rescoring = await bulkTransaction(context.database, async (transaction) => {
    const evaluation = await lockEvaluation(transaction, id);
    if (evaluation.status !== 'SUCCEEDED') {
      throw new UserError('WRONG_STATUS', "It has not succeeded yet. When it does, it will have today's scorer.", [
        'input',
        'id',
      ]);
    }
    const done = await rescoreResults(transaction, evaluation);
    await change(transaction, evaluation, await summarizeResults(transaction, evaluation));
    return done;
  });
  context.loaders.clear();
  return rescoring;
}
