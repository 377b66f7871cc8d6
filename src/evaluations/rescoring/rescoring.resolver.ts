import { Args, Ctx, ID, InputType, Mutation, Resolver, Root } from 'type-graphql';
import { In, MoreThan } from 'typeorm';
import { Access } from '../../platform/graphql/access.ts';
import {
  byPosition,
  type Connection,
  defineConnection,
  PageArgs,
  paginate,
} from '../../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../../platform/graphql/context.ts';
import { Input, NonNull, Resolves } from '../../platform/graphql/decorators.ts';
import { loader } from '../../platform/graphql/loader.ts';
import { definePayload, type Payload, payload } from '../../platform/graphql/payload.ts';
import { requireOwnEvaluation, uncheckedEvaluation } from '../evaluation-scope.ts';
import { Evaluation } from '../evaluation.ts';
import { uncheckedResult } from '../result-store.ts';
import { Result } from '../result.ts';
import { rescoreEvaluation } from './rescore.ts';
import { Rescoring, ResultChange } from './rescoring.ts';

// A rescoring is only ever reached through an evaluation that the caller sees.

@InputType({ description: 'An evaluation to score again.' })
class RescoreEvaluationInput {
  @NonNull(() => ID, 'One of your evaluations that has succeeded.')
  id!: string;
}

const ChangeConnection = defineConnection(ResultChange);
const RescoreEvaluationPayload = definePayload('rescoreEvaluation', { rescoring: [() => Rescoring, 'What changed.'] });

const rescoringsOf = loader<string, Rescoring[]>(async ({ database }, ids) => {
  const all = await database.manager.find(Rescoring, { where: { evaluationId: In(ids) }, order: { id: 'DESC' } });
  return ids.map((id) => all.filter(({ evaluationId }) => evaluationId === id));
});

@Resolver(() => Evaluation)
export class EvaluationRescoringResolver {
  @Resolves(() => [Rescoring], 'Each time that it got another scorer version or other scores, newest first.')
  rescorings(@Root() { id }: Evaluation, @Ctx() context: Context): Promise<Rescoring[]> {
    return rescoringsOf(context, id);
  }

  @Mutation(() => RescoreEvaluationPayload, {
    description: "Reads the stored replies again with today's scorer. No model is called.",
  })
  @Access('team')
  rescoreEvaluation(
    @Input(() => RescoreEvaluationInput) input: RescoreEvaluationInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => {
      const { id } = await requireOwnEvaluation(context, 'id', input.id);
      return { rescoring: await rescoreEvaluation(context, id) };
    });
  }
}

@Resolver(() => Rescoring)
export class RescoringResolver {
  @Resolves(() => Evaluation, 'The evaluation, as it now is.')
  evaluation(@Root() { evaluationId }: Rescoring, @Ctx() context: Context): Promise<Evaluation | null> {
    return uncheckedEvaluation(context, evaluationId);
  }

  @Resolves(() => ChangeConnection, "The results that changed, in the dataset's order.")
  changes(
    @Root() { id }: Rescoring,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { database }: Context,
  ): Promise<Connection<ResultChange>> {
    return paginate<ResultChange, number>(page, byPosition, (after, take) =>
      database.manager.find(ResultChange, {
        where: { rescoringId: id, position: MoreThan(after ?? -1) },
        order: { position: 'ASC' },
        take,
      }),
    );
  }
}

@Resolver(() => ResultChange)
export class ResultChangeResolver {
  @Resolves(() => Result, 'The result, as it now is.')
  result(@Root() { evaluationId, position }: ResultChange, @Ctx() context: Context): Promise<Result | null> {
    return uncheckedResult(context, [evaluationId, position]);
  }
}
