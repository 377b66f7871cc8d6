import { Arg, Args, ArgsType, Ctx, Resolver, Root } from 'type-graphql';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import type { Message } from '../../evaluators/conversation.ts';
import { agentSteps } from '../../evaluators/strategies/react/steps.ts';
import { linkedExample } from '../datasets/example-store.ts';
import { Example } from '../datasets/example.ts';
import { MessageType } from '../datasets/message.ts';
import { ExportArgs, exportPath } from '../files/export.ts';
import { byPosition, type Connection, defineConnection, PageArgs, paginate } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { Nullable, Resolves, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { AgentStep, PassJudgment, toAgentStep } from './agent.ts';
import { uncheckedEvaluation } from './evaluation-scope.ts';
import { Evaluation } from './evaluation.ts';
import { OutcomeEnum } from './metric.ts';
import { episodeOf, uncheckedResultPage } from './result-store.ts';
import { Result } from './result.ts';
import { Slice, slicesOf } from './slices.ts';
import { readerOf } from './transcript.ts';

@ArgsType()
class ResultListArgs extends PageArgs {
  @Nullable(() => OutcomeEnum, 'Only those with this outcome.')
  outcome?: Outcome | null;
}

const ResultConnection = defineConnection(Result);

@Resolver(() => Evaluation)
export class EvaluationResultsResolver {
  @Resolves(() => ResultConnection, "Those stored so far, in the dataset's order.")
  results(
    @Root() { id }: Evaluation,
    @Args(() => ResultListArgs) args: ResultListArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Result>> {
    return paginate<Result, number>(args, byPosition, (after, count) =>
      uncheckedResultPage(context, [id, after ?? -1, count, args.outcome]),
    );
  }

  @Resolves(
    () => [Slice],
    'Its metrics for each value of a tag, the most frequent first. Empty until it has succeeded.',
  )
  slices(
    @Root() evaluation: Evaluation,
    @Arg('tag', () => String, { description: "A tag's name; see `Dataset.tags`." }) tag: string,
    @Ctx() context: Context,
  ): Promise<Slice[]> {
    return slicesOf(context, evaluation, tag);
  }

  @Resolves(() => String, 'The path from which a GET, with the same key, streams its results.')
  exportPath(@Root() { id }: Evaluation, @Args(() => ExportArgs) { format }: ExportArgs): string {
    return exportPath('evaluations', id, format);
  }
}

// A result is only ever reached through an evaluation that the caller sees.

async function evaluationOf(context: Context, { evaluationId }: Result): Promise<Evaluation> {
  return (await uncheckedEvaluation(context, evaluationId))!;
}

@Resolver(() => Result)
export class ResultsResolver {
  @ResolvesNullable(() => Example, 'What was asked.')
  async example(@Root() result: Result, @Ctx() context: Context): Promise<Example | null> {
    return linkedExample(context, (await evaluationOf(context, result)).datasetId, result.position);
  }

  @Resolves(() => [MessageType], 'The whole conversation, less any shots from a dataset that the caller may not see.')
  async messages(@Root() result: Result, @Ctx() context: Context): Promise<Message[]> {
    const { transcript } = await readerOf(context, await evaluationOf(context, result));
    return transcript((await episodeOf(context, result)).messages);
  }

  @Resolves(() => [AgentStep], "An agent's turns. Empty for other strategies.")
  async steps(@Root() result: Result, @Ctx() context: Context): Promise<AgentStep[]> {
    return agentSteps(await this.messages(result, context)).map(toAgentStep);
  }

  @ResolvesNullable(
    () => PassJudgment,
    "For an OPEN answer, the judge's view. Null where it may quote what the caller cannot see.",
  )
  async judgment(@Root() result: Result, @Ctx() context: Context): Promise<PassJudgment | undefined> {
    const { seesObservations } = await readerOf(context, await evaluationOf(context, result));
    return seesObservations ? (await episodeOf(context, result)).judgment : undefined;
  }

  @ResolvesNullable(() => String, "For a REJECTED result, the endpoint's words. Only the model's team sees them.")
  async rejection(@Root() result: Result, @Ctx() context: Context): Promise<string | undefined> {
    if (result.outcome !== 'REJECTED' || (await evaluationOf(context, result)).teamId !== context.caller?.teamId)
      return undefined;
    return (await episodeOf(context, result)).rejection;
  }
}
