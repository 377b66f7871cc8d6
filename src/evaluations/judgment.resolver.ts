import { Arg, Ctx, Float, Int, ObjectType, Resolver, Root } from 'type-graphql';
import type { Ballot } from '../../evaluators/conversation.ts';
import type { ErrorType, Verdict } from '../../evaluators/labels.ts';
import { verdictOf } from '../../evaluators/score-episode.ts';
import { readVerdict } from '../../evaluators/verdicts/read-verdict.ts';
import { ErrorTypeEnum } from '../datasets/attempt.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable, Resolves, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { uncheckedEvaluation } from './evaluation-scope.ts';
import { Evaluation } from './evaluation.ts';
import { episodeOf } from './result-store.ts';
import { Result } from './result.ts';
import { sweepFlawedWeight, SweepPoint } from './sweep.ts';
import { readerOf } from './transcript.ts';

@ObjectType({
  description:
    'Verdicts against the truth. A positive is an error: in an attempt, or in the own answer that was judged.',
})
class Confusion {
  @NonNull(() => Int, 'Errors that were found.')
  truePositives!: number;

  @NonNull(() => Int, 'False alarms.')
  falsePositives!: number;

  @NonNull(() => Int, 'Clean ones that were passed.')
  trueNegatives!: number;

  @NonNull(() => Int, 'Errors that were missed.')
  falseNegatives!: number;

  @NonNull(() => Int, 'Errors with no readable verdict.')
  unreadableOnErrors!: number;

  @NonNull(() => Int, 'Clean ones with no readable verdict.')
  unreadableOnClean!: number;
}

@ObjectType({ description: 'What refinement did to the first attempts.' })
class RefinementCounts {
  @NonNull(() => Int, 'Wrong at first, and right in the end.')
  fixed!: number;

  @NonNull(() => Int, 'Right at first, and wrong in the end.')
  broken!: number;

  @NonNull(() => Int, 'Right both times.')
  stayedRight!: number;

  @NonNull(() => Int, 'Wrong both times.')
  stayedWrong!: number;
}

@ObjectType('Verdict', { description: 'What a judge says of an attempt or an answer.' })
class VerdictType implements Verdict {
  @NonNull(() => Boolean, 'Whether it finds an error.')
  hasError!: boolean;

  @Nullable(() => Float, 'How likely it takes one to be.')
  errorProbability?: number;

  @Nullable(() => Int, 'Counted from 1.')
  firstWrongStep?: number;

  @Nullable(() => [ErrorTypeEnum], 'The types that it names.')
  errorTypes?: ErrorType[];
}

@ObjectType('Ballot', { description: 'One sample of self-consistency.' })
class BallotType implements Omit<Ballot, 'truncated'> {
  @NonNull(() => String, 'The reply.')
  text!: string;

  @Nullable(() => String, 'Its answer, normalized. Null for none, which casts no vote.')
  vote!: string | null;

  @Nullable(() => String, "The model's reply on whether it is flawed.")
  judgment?: string;

  @Nullable(() => Boolean, 'Null if it was not judged, or the verdict could not be read.')
  isFlawed?: boolean;
}

@ObjectType({ description: "A model's view of its own answer." })
class SelfJudgment {
  @NonNull(() => String, 'Its reply.')
  reply!: string;

  @Nullable(() => Boolean, 'Null if that could not be read.')
  saysCorrect!: boolean | null;
}

/** The named tallies, or null if the evaluation has none of them. */
function pick<Field extends string>(
  { tallies }: Evaluation,
  names: Record<Field, string>,
): Record<Field, number> | null {
  const entries = Object.entries<string>(names).map(([field, name]) => [field, tallies[name] ?? 0] as const);
  return entries.some(([, count]) => count > 0) ? (Object.fromEntries(entries) as Record<Field, number>) : null;
}

@Resolver(() => Evaluation)
export class EvaluationJudgmentResolver {
  @ResolvesNullable(() => Confusion, 'For error detection or `judgeOwnAnswers`, once it has succeeded.')
  confusion(@Root() evaluation: Evaluation): Confusion | null {
    return pick(evaluation, {
      truePositives: 'TRUE_POSITIVE',
      falsePositives: 'FALSE_POSITIVE',
      trueNegatives: 'TRUE_NEGATIVE',
      falseNegatives: 'FALSE_NEGATIVE',
      unreadableOnErrors: 'UNREADABLE_ON_ERROR',
      unreadableOnClean: 'UNREADABLE_ON_CLEAN',
    });
  }

  @ResolvesNullable(() => RefinementCounts, 'For refinement, once it has succeeded.')
  refinement(@Root() evaluation: Evaluation): RefinementCounts | null {
    return pick(evaluation, {
      fixed: 'FIXED',
      broken: 'BROKEN',
      stayedRight: 'STAYED_RIGHT',
      stayedWrong: 'STAYED_WRONG',
    });
  }

  @ResolvesNullable(
    () => [SweepPoint],
    'For self-consistency with judged samples, the accuracy under other weights. No model is called.',
  )
  flawedWeightSweep(
    @Root() evaluation: Evaluation,
    @Arg('weights', () => [Float], { description: 'From 0 to 1.', defaultValue: [0, 0.25, 0.5, 0.75, 1] })
    weights: number[],
    @Ctx() context: Context,
  ): Promise<SweepPoint[] | null> {
    return sweepFlawedWeight(context, evaluation, weights);
  }
}

@Resolver(() => Result)
export class ResultJudgmentResolver {
  @ResolvesNullable(() => VerdictType, 'For error detection, the verdict. Null if none could be read.')
  async verdict(@Root() result: Result, @Ctx() context: Context): Promise<Verdict | null> {
    const episode = await episodeOf(context, result);
    return episode.detection ? verdictOf(episode) : null;
  }

  @ResolvesNullable(() => SelfJudgment, 'With `judgeOwnAnswers`, unless the model wrote nothing to judge.')
  async selfJudgment(@Root() result: Result, @Ctx() context: Context): Promise<SelfJudgment | null> {
    const { seesObservations } = await readerOf(context, (await uncheckedEvaluation(context, result.evaluationId))!);
    const selfJudgment = seesObservations ? (await episodeOf(context, result)).selfJudgment : undefined;
    const verdict = selfJudgment && readVerdict(selfJudgment);
    return selfJudgment ? { reply: selfJudgment.text, saysCorrect: verdict ? !verdict.hasError : null } : null;
  }

  @Resolves(() => [BallotType], 'For self-consistency, every sample. `messages` has the winning one.')
  async ballots(@Root() result: Result, @Ctx() context: Context): Promise<Ballot[]> {
    return (await episodeOf(context, result)).ballots ?? [];
  }
}
