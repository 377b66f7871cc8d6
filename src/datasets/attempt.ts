import { Float, Int, ObjectType } from 'type-graphql';
import type { Attempt } from '../../evaluators/attempt.ts';
import type { Message } from '../../evaluators/conversation.ts';
import type { AttemptError, ErrorType } from '../../evaluators/labels.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { MessageType } from './message.ts';

export const ErrorTypeEnum = defineEnum<ErrorType>('ErrorType', 'What is wrong with a piece of reasoning.', {
  FACTUAL_ERROR: 'It states something false.',
  MISSING_FACTS: 'It lacks a fact that the answer needs.',
  IRRELEVANT_FACTS: 'It brings in something that does not bear on the question.',
  LOGICAL_INCONSISTENCY: 'Its conclusion does not follow from its facts.',
  OTHER: 'None of these.',
});

@ObjectType('AttemptError', { description: 'One error in an attempt.' })
export class AttemptErrorType implements AttemptError {
  @NonNull(() => ErrorTypeEnum, 'Its type.')
  type!: ErrorType;

  @Nullable(() => String, 'What exactly is wrong.')
  description?: string;

  @Nullable(() => Int, 'Where, counted from 1.')
  step?: number;
}

@ObjectType('Attempt', {
  description:
    "A model's try at a question, with what is known about its quality. Labels are null where unknown or hidden.",
})
export class AttemptType implements Attempt {
  @NonNull(() => [MessageType], 'The conversation.')
  messages!: Message[];

  @NonNull(() => [String], 'What the model wrote, step by step.')
  steps!: string[];

  @Nullable(() => Boolean, 'Whether its final answer is right.')
  answerIsCorrect?: boolean;

  @Nullable(() => Float, 'How nearly right a TEXT answer is.')
  f1?: number;

  @Nullable(() => Boolean, 'Whether its reasoning has an error, whatever its answer.')
  hasError?: boolean;

  @Nullable(() => Int, 'Counted from 1.')
  firstWrongStep?: number;

  @Nullable(() => [AttemptErrorType], 'Its errors.')
  errors?: AttemptError[];

  @Nullable(() => String, 'The reasoning as it should have been.')
  correction?: string;

  @Nullable(() => [String], 'The questions that lead to the answer.')
  subquestions?: string[];
}
