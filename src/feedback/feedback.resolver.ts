import { Arg, Ctx, Float, Int, Mutation, ObjectType, Resolver, Root } from 'type-graphql';
import type { Attempt } from '../../evaluators/attempt.ts';
import { ERROR_TYPES, type ErrorType } from '../../evaluators/labels.ts';
import { type Agreement, agreementOf } from '../../evaluators/statistics/agreement.ts';
import { AttemptType, ErrorTypeEnum } from '../datasets/attempt.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { Result } from '../evaluations/result.ts';
import { Access } from '../platform/graphql/access.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, NonNull, Nullable, Resolves, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { ownFeedbackOn } from './feedback-store.ts';
import { AuthorKind, Feedback } from './feedback.ts';
import { giveFeedback, GiveFeedbackInput, loadAttempt } from './give-feedback.ts';
import { claimResult, ClaimResultInput } from './queue.ts';

@ObjectType('Agreement', { description: 'How far authors agree on one label, over the results that several labelled.' })
class AgreementType implements Agreement {
  @Nullable(() => ErrorTypeEnum, 'The label is whether this type is present. Null for whether there is any error.')
  type!: ErrorType | null;

  @NonNull(() => Float, 'The share of pairs of authors that agree.')
  observed!: number;

  @Nullable(
    () => Float,
    "Krippendorff's α: 1 for full agreement, 0 for that of chance. Null if all labels are the same.",
  )
  alpha!: number | null;
}

@ObjectType({ description: "Your team's feedback on an evaluation." })
class FeedbackSummary {
  @NonNull(() => Int, 'The results that have any.')
  labelled!: number;

  @NonNull(() => Int, 'Those that have it from two authors or more.')
  labelledTwice!: number;

  @NonNull(
    () => [AgreementType],
    'First on whether there is an error, then on each type. Empty if none is labelled twice.',
  )
  agreement!: AgreementType[];
}

const GiveFeedbackPayload = definePayload('giveFeedback', {
  feedback: [() => Feedback, 'What was stored.'],
  result: [() => Result, 'What it is about.'],
});
const ClaimResultPayload = definePayload('claimResult', {
  result: [() => Result, 'Yours for 30 minutes. Null when none is free.'],
  held: [() => Int, 'The results that your team holds. With no result and none held, the work is done.'],
});

@Resolver(() => Result)
export class ResultFeedbackResolver {
  @ResolvesNullable(
    () => AttemptType,
    'It as an attempt, split into the steps that feedback points at. Null if it holds none.',
  )
  attempt(@Root() result: Result, @Ctx() context: Context): Promise<Attempt | null> {
    return loadAttempt(context, result);
  }

  @Resolves(() => [Feedback], "Your team's feedback on it, oldest first.")
  async feedback(@Root() { evaluationId, position }: Result, @Ctx() context: Context): Promise<Feedback[]> {
    return (await ownFeedbackOn(context, evaluationId)).get(position) ?? [];
  }

  @Mutation(() => GiveFeedbackPayload, {
    description: 'Labels a result. `collectAttempts` freezes the labels into a dataset.',
  })
  @Access('team')
  giveFeedback(
    @Input(() => GiveFeedbackInput) input: GiveFeedbackInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(() => giveFeedback(context, input));
  }

  @Mutation(() => ClaimResultPayload, {
    description: 'Hands out the next result that lacks feedback. No two annotators get the same one at once.',
  })
  @Access('team')
  claimResult(@Input(() => ClaimResultInput) input: ClaimResultInput, @Ctx() context: TeamContext): Promise<Payload> {
    return payload(() => claimResult(context, input));
  }
}

@Resolver(() => Evaluation)
export class EvaluationFeedbackResolver {
  @Resolves(() => FeedbackSummary, 'How much of it your team has labelled, and how far its authors agree.')
  async feedbackSummary(
    @Root() { id }: Evaluation,
    @Arg('authorKind', () => AuthorKind, { nullable: true, description: 'Only feedback of this kind.' })
    authorKind: AuthorKind | null | undefined,
    @Ctx() context: Context,
  ): Promise<FeedbackSummary> {
    const items = [...(await ownFeedbackOn(context, id)).values()]
      .map((all) => all.filter((each) => each.authorKind === (authorKind ?? each.authorKind)))
      .filter(({ length }) => length > 0);
    const agreement = [null, ...ERROR_TYPES].flatMap((type) => {
      const found = agreementOf(
        items.map((all) => all.map(({ labels }) => labels.errors.some((error) => error.type === (type ?? error.type)))),
      );
      return found ? [{ type, ...found }] : [];
    });
    return { labelled: items.length, labelledTwice: items.filter(({ length }) => length > 1).length, agreement };
  }
}
