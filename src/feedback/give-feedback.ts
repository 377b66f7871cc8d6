import { ID, InputType, Int } from 'type-graphql';
import type { Attempt } from '../../evaluators/attempt.ts';
import type { ErrorType } from '../../evaluators/labels.ts';
import { ErrorTypeEnum } from '../datasets/attempt.ts';
import { linkedExample } from '../datasets/example-store.ts';
import { uncheckedEvaluation } from '../evaluations/evaluation-scope.ts';
import { episodeOf, resultById } from '../evaluations/result-store.ts';
import type { Result } from '../evaluations/result.ts';
import { readerOf } from '../evaluations/transcript.ts';
import { invalid, notFound, requireBetween } from '../platform/errors.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { requireText } from '../platform/text.ts';
import { AuthorKind, Feedback } from './feedback.ts';
import { lockQueue, releaseClaim } from './queue.ts';
import { attemptOf } from './result-attempt.ts';

const MAX_ITEMS = 100;
const MAX_LENGTH = 100_000;

@InputType({ description: 'One error in an attempt.' })
class AttemptErrorInput {
  @NonNull(() => ErrorTypeEnum, 'Its type.')
  type!: ErrorType;

  @Nullable(() => String, 'What exactly is wrong.')
  description?: string | null;

  @Nullable(() => Int, "Which of the attempt's steps, counted from 1.")
  step?: number | null;
}

@InputType({
  description: 'Labels for one result. They replace any that this key gave it before as the same kind of author.',
})
export class GiveFeedbackInput {
  @NonNull(() => ID, 'A result that you can see.')
  resultId!: string;

  @NonNull(() => AuthorKind, 'Whether a person or a model wrote this.')
  authorKind!: AuthorKind;

  @NonNull(() => [AttemptErrorInput], 'Empty if the answer and the reasoning have no error.')
  errors!: AttemptErrorInput[];

  @Nullable(() => String, 'The answer and the reasoning as they should have been.')
  correction?: string | null;

  @Nullable(() => [String], 'The simpler questions that lead to the answer.')
  subquestions?: string[] | null;
}

/** For a result that the caller sees. */
export async function loadAttempt(context: Context, result: Result): Promise<Attempt | null> {
  const evaluation = (await uncheckedEvaluation(context, result.evaluationId))!;
  const [episode, example, reader] = await Promise.all([
    episodeOf(context, result),
    linkedExample(context, evaluation.datasetId, result.position),
    readerOf(context, evaluation),
  ]);
  return attemptOf(
    { outcome: result.outcome, observations: result.observations, episode, question: example?.content.question ?? '' },
    reader,
  );
}

function labelsOf(input: GiveFeedbackInput, steps: string[]): Feedback['labels'] {
  const text = (field: string, value: string | null | undefined): string | undefined =>
    requireText(field, value ?? '', MAX_LENGTH).trim() || undefined;
  if (Math.max(input.errors.length, input.subquestions?.length ?? 0) > MAX_ITEMS)
    throw invalid('errors', `Give ${MAX_ITEMS} errors and subquestions at most.`);
  const errors = input.errors.map(({ type, description, step }) => ({
    type,
    description: text('errors.description', description),
    step: step == null ? undefined : requireBetween('errors.step', step, 1, steps.length),
  }));
  // An error without a step may well be the first.
  const isPlaced = errors.length > 0 && errors.every(({ step }) => step);
  return {
    steps,
    hasError: errors.length > 0,
    firstWrongStep: isPlaced ? Math.min(...errors.map(({ step }) => step!)) : undefined,
    errors,
    correction: text('correction', input.correction),
    subquestions: input.subquestions?.flatMap((subquestion) => text('subquestions', subquestion) ?? []),
  };
}

export async function giveFeedback(
  context: TeamContext,
  input: GiveFeedbackInput,
): Promise<{ feedback: Feedback; result: Result }> {
  const result = await resultById(context, input.resultId);
  if (!result) throw notFound('resultId', 'result', input.resultId);
  const attempt = await loadAttempt(context, result);
  if (!attempt) throw invalid('resultId', 'This result holds no attempt at an answer, so there is nothing to label.');
  const { teamId, keyId: authorKeyId } = context.caller;
  const { evaluationId, position } = result;
  const feedback = Object.assign(new Feedback(), {
    teamId,
    evaluationId,
    position,
    authorKeyId,
    authorKind: input.authorKind,
    labels: labelsOf(input, attempt.steps),
    writtenAt: new Date(),
  });
  await context.database.transaction(async (transaction) => {
    await lockQueue(transaction, teamId, evaluationId);
    await transaction.save(feedback);
    await releaseClaim(transaction, feedback);
  });
  context.loaders.clear();
  return { feedback, result };
}
