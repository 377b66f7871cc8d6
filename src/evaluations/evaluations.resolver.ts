import { Arg, Args, ArgsType, Ctx, ID, Mutation, Query, Resolver, Root, Subscription } from 'type-graphql';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { Model, modelScope } from '../models/model.ts';
import { digestOf } from '../platform/digest.ts';
import { notFound } from '../platform/errors.ts';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst, PageArgs } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, Nullable, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { watch } from '../platform/graphql/watch.ts';
import { hasEnded, RunStatus } from '../platform/run-status.ts';
import { toStorable } from '../platform/text.ts';
import { NAMED_TOPIC } from '../teams/named.ts';
import { cancelEvaluation, resumeEvaluation } from './control-evaluation.ts';
import { visibleEvaluation, visibleEvaluations } from './evaluation-scope.ts';
import { Evaluation } from './evaluation.ts';
import { CancelEvaluationInput, ResumeEvaluationInput, StartEvaluationInput } from './evaluations.inputs.ts';
import { startEvaluation } from './start-evaluation.ts';
import { progressTopic, statusTopic } from './status.ts';

@ArgsType()
class EvaluationListArgs extends PageArgs {
  @Nullable(() => ID, 'Only those on this dataset.')
  datasetId?: string | null;

  @Nullable(() => ID, 'Only those of this model.')
  modelId?: string | null;

  @Nullable(() => RunStatus, 'Only those with this status.')
  status?: RunStatus | null;
}

const EvaluationConnection = defineConnection(Evaluation);
const StartEvaluationPayload = definePayload('startEvaluation', {
  evaluation: [() => Evaluation, 'The queued evaluation.'],
});
const CancelEvaluationPayload = definePayload('cancelEvaluation', {
  evaluation: [() => Evaluation, 'The cancelled evaluation.'],
});
const ResumeEvaluationPayload = definePayload('resumeEvaluation', {
  evaluation: [() => Evaluation, 'The queued evaluation.'],
});

async function watchEvaluation(context: Context, id: string): Promise<AsyncIterable<Evaluation>> {
  const read = (): Promise<Evaluation | null> => visibleEvaluation(context, id);
  if (!(await read())) throw notFound('id', 'evaluation', id);
  return watch<Evaluation>(context, {
    topics: [statusTopic(id), progressTopic(id), NAMED_TOPIC],
    read,
    versionOf: digestOf,
    isLast: ({ status }) => hasEnded(status),
  });
}

@Resolver(() => Evaluation)
export class EvaluationsResolver {
  @Query(() => Evaluation, {
    nullable: true,
    description: "One of the caller's evaluations, or one whose model and dataset are both public.",
  })
  @Access('anyone')
  evaluation(
    @Arg('id', () => ID, { description: 'Its id.' }) id: string,
    @Ctx() context: Context,
  ): Promise<Evaluation | null> {
    return visibleEvaluation(context, id);
  }

  @Query(() => EvaluationConnection, { description: 'The evaluations that the caller may see, newest first.' })
  @Access('anyone')
  evaluations(
    @Args(() => EvaluationListArgs) args: EvaluationListArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Evaluation>> {
    const query = visibleEvaluations(context);
    for (const filter of ['datasetId', 'modelId', 'status'] as const) {
      const value = args[filter];
      if (value != null) query.andWhere({ [filter]: toStorable(value) });
    }
    return newestFirst(args, query);
  }

  @ResolvesNullable(() => Dataset, 'What it was run on.')
  dataset(@Root() { datasetId }: Evaluation, @Ctx() context: Context): Promise<Dataset | null> {
    return datasetScope.linked(context, datasetId);
  }

  @ResolvesNullable(() => Model, 'What was run.')
  model(@Root() { modelId }: Evaluation, @Ctx() context: Context): Promise<Model | null> {
    return modelScope.linked(context, modelId);
  }

  @ResolvesNullable(
    () => String,
    "Why it is queued, paused or failed, and what to do. It may quote the endpoint, so it is its team's alone.",
  )
  statusReason(@Root() { teamId, status, reason }: Evaluation, @Ctx() { caller }: Context): string | null {
    if (caller?.teamId !== teamId) return null;
    return reason ?? (status === 'QUEUED' ? 'Waiting for a worker.' : null);
  }

  @Mutation(() => StartEvaluationPayload, { description: 'Queues an evaluation. `evaluationUpdated` follows it.' })
  @Access('team')
  startEvaluation(
    @Input(() => StartEvaluationInput) input: StartEvaluationInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ evaluation: await startEvaluation(context, input) }));
  }

  @Mutation(() => CancelEvaluationPayload, { description: 'Stops an evaluation. Its finished results stay.' })
  @Access('team')
  cancelEvaluation(
    @Input(() => CancelEvaluationInput) { id }: CancelEvaluationInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ evaluation: await cancelEvaluation(context, id) }));
  }

  @Mutation(() => ResumeEvaluationPayload, { description: 'Goes on with the examples that have no result yet.' })
  @Access('team')
  resumeEvaluation(
    @Input(() => ResumeEvaluationInput) { id }: ResumeEvaluationInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ evaluation: await resumeEvaluation(context, id) }));
  }

  @Subscription(() => Evaluation, {
    description: 'Sends the present state first, and ends with the evaluation. A pause does not end it.',
    subscribe: ({ context, args }) => watchEvaluation(context as Context, args.id as string),
  })
  @Access('anyone')
  evaluationUpdated(
    @Arg('id', () => ID, { description: 'Its id.' }) _id: string,
    @Root() evaluation: Evaluation,
  ): Evaluation {
    return evaluation;
  }
}
