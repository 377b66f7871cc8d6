import { Ctx, GraphQLISODateTime, ID, ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { AttemptError, Labels } from '../../evaluators/labels.ts';
import { AttemptErrorType } from '../datasets/attempt.ts';
import type { Context } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { uncheckedKey } from '../teams/api-key.ts';

export const AuthorKind = defineEnum('AuthorKind', 'Who wrote a piece of feedback.', {
  PERSON: 'A person.',
  MODEL: 'A model.',
});
export type AuthorKind = keyof typeof AuthorKind;

@Entity('feedback')
@ObjectType({ description: "One author's labels for one result. Only the author's team sees it." })
export class Feedback {
  @PrimaryColumn('text')
  teamId!: string;

  @PrimaryColumn('text')
  evaluationId!: string;

  @PrimaryColumn('integer')
  position!: number;

  @PrimaryColumn('text')
  @NonNull(() => ID, 'The id of the key that it was written with, or `operator`.')
  authorKeyId!: string;

  @PrimaryColumn('text')
  @NonNull(() => AuthorKind, 'Whether a person or a model wrote it.')
  authorKind!: AuthorKind;

  /** With the steps that they point at. */
  @Column('json')
  labels!: Labels & { hasError: boolean; errors: AttemptError[]; steps: string[] };

  @Column('timestamptz')
  @NonNull(() => GraphQLISODateTime, 'When it was last written.')
  writtenAt!: Date;

  @NonNull(() => String, "That key's name.")
  async authorName(@Ctx() context: Context): Promise<string> {
    return (await uncheckedKey(context, this.authorKeyId))?.name ?? this.authorKeyId;
  }

  @NonNull(() => [AttemptErrorType], 'Empty for an attempt without error.')
  errors(): AttemptError[] {
    return this.labels.errors;
  }

  @Nullable(() => String, 'The reasoning as it should have been.')
  correction(): string | undefined {
    return this.labels.correction;
  }

  @NonNull(() => [String], 'The questions that lead to the answer.')
  subquestions(): string[] {
    return this.labels.subquestions ?? [];
  }
}

/**
 * The labels that stand for a result: those of people before those of models; of these, the majority on whether there
 * is an error; of these, the newest. Null without a majority.
 */
export function standingLabels(all: Feedback[]): Feedback['labels'] | null {
  const byPeople = all.filter(({ authorKind }) => authorKind === 'PERSON');
  const counted = (byPeople.length > 0 ? byPeople : all).toSorted(
    (a, b) => b.writtenAt.getTime() - a.writtenAt.getTime(),
  );
  const flawed = counted.filter(({ labels }) => labels.hasError).length;
  if (2 * flawed === counted.length) return null;
  return counted.find(({ labels }) => labels.hasError === 2 * flawed > counted.length)!.labels;
}
