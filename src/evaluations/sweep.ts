import { Float, ObjectType } from 'type-graphql';
import { measure } from '../../evaluators/metrics/measure.ts';
import { scoreOutput } from '../../evaluators/score-episode.ts';
import { fromScores } from '../../evaluators/statistics/observations.ts';
import { type SelfConsistencyOptions, winnerOf } from '../../evaluators/strategies/self-consistency.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { UserError } from '../platform/errors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import type { Evaluation } from './evaluation.ts';
import { Metric } from './metric.ts';
import { wholeResults } from './whole-results.ts';

const MAX_WEIGHTS = 101;

@ObjectType({ description: 'Self-consistency under one weight.' })
export class SweepPoint {
  @NonNull(() => Float, 'The vote of a sample that was judged flawed.')
  flawedWeight!: number;

  @NonNull(() => Metric, 'The accuracy that it would have given.')
  accuracy!: Metric;
}

/** Counts the stored votes again. Null for another strategy, and until the evaluation has succeeded. */
export async function sweepFlawedWeight(
  context: Context,
  evaluation: Evaluation,
  weights: number[],
): Promise<SweepPoint[] | null> {
  const { settings, status, datasetId } = evaluation;
  const answerType = (await datasetScope.linked(context, datasetId))?.answerType;
  if (settings?.strategy !== 'selfConsistency' || status !== 'SUCCEEDED' || !answerType || answerType === 'OPEN')
    return null;
  if (weights.length > MAX_WEIGHTS || weights.some((weight) => weight < 0 || weight > 1)) {
    throw new UserError('INVALID', `Give up to ${MAX_WEIGHTS} weights from 0 to 1.`);
  }
  if ((settings.options as SelfConsistencyOptions).flawedWeight === 1) {
    throw new UserError(
      'INVALID',
      'Its samples were not judged. Evaluate again with a flawedWeight below 1: the samples come from the cache.',
    );
  }

  const scores = weights.map((): number[] => []);
  for await (const results of wholeResults(context.database, evaluation)) {
    for (const {
      episode: { ballots = [] },
      example,
    } of results) {
      const isRight = ballots.map((ballot) =>
        Number(ballot.vote !== null && scoreOutput(answerType, example.content, ballot).outcome === 'CORRECT'),
      );
      weights.forEach((weight, index) => scores[index]!.push(isRight[winnerOf(ballots, weight)] ?? 0));
    }
  }
  return weights.map((flawedWeight, index) => ({
    flawedWeight,
    accuracy: measure('ACCURACY', [fromScores(scores[index]!)])!,
  }));
}
