import { sampleIndexes } from '../../evaluators/statistics/random.ts';
import { strategies } from '../../evaluators/strategies/registry.ts';
import type { Strategy } from '../../evaluators/strategies/strategy.ts';
import { type QuestionDataset } from '../datasets/dataset.ts';
import { requireLabels } from '../datasets/label-policy.ts';
import { plainSampling, type Sampling } from '../models/chat/request.ts';
import { type CallableModel, requireCallable } from '../models/model.ts';
import { profileOf } from '../models/source.ts';
import { invalid, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { chooseStrategy } from './choose-strategy.ts';
import { createEvaluation, type Plan, scorablePositions } from './create-evaluation.ts';
import type { Evaluation } from './evaluation.ts';
import type { SamplingInput, StartEvaluationInput } from './evaluations.inputs.ts';
import { freezePrompt } from './freeze-prompt.ts';
import { createChunks } from './jobs/chunks.ts';
import { enqueuePreparation } from './jobs/kinds.ts';

function samplingFor(strategy: Strategy, model: CallableModel, input: SamplingInput): Sampling {
  const { maxTokens } = plainSampling(profileOf(model.source), strategy.maxTokens);
  return {
    temperature: requireBetween('sampling.temperature', input.temperature ?? strategy.temperature, 0, 2),
    topP: requireBetween('sampling.topP', input.topP ?? 1, 0.0001, 1),
    maxTokens: requireBetween('sampling.maxTokens', input.maxTokens ?? maxTokens, 1, 1_000_000),
  };
}

function selectPositions(
  population: Int32Array,
  shots: number[],
  input: Pick<StartEvaluationInput, 'limit' | 'limitSeed' | 'seed'>,
): Int32Array {
  const limit = input.limit ?? population.length;
  if (limit < 1) throw invalid('limit', 'limit must be 1 or more. Leave it out for all examples.');
  const taken = new Set(shots);
  const drawn =
    limit < population.length
      ? Int32Array.from(
          sampleIndexes(population.length, limit + taken.size, input.limitSeed ?? input.seed),
          (index) => population[index]!,
        )
      : population;
  const positions = drawn.filter((position) => !taken.has(position)).slice(0, limit);
  if (positions.length === 0) throw invalid('strategy', 'Every example is a shot, so none is left to evaluate.');
  return positions.sort();
}

async function judgeFor(
  context: TeamContext,
  dataset: QuestionDataset,
  judgeModelId: string | null | undefined,
): Promise<string | undefined> {
  if ((dataset.answerType === 'OPEN') === (judgeModelId == null)) {
    const problem =
      judgeModelId == null
        ? 'has OPEN answers, which need a judge. Give judgeModelId.'
        : 'is scored against references. Leave judgeModelId out.';
    throw invalid('judgeModelId', `${dataset.name} ${problem}`);
  }
  return judgeModelId == null ? undefined : (await requireCallable(context, 'judgeModelId', judgeModelId)).id;
}

/** For a dataset that the caller may be scored on. */
export async function planEvaluation(
  context: TeamContext,
  dataset: QuestionDataset,
  input: Omit<StartEvaluationInput, 'datasetId'>,
): Promise<Plan> {
  const model = await requireCallable(context, 'modelId', input.modelId);
  const { name, options, tools, secrets, ...choice } = await chooseStrategy(context, dataset, input.strategy);
  const strategy = strategies[name];
  const sampling = samplingFor(strategy, model, input.sampling ?? {});
  const isDetection = name === 'errorDetection';
  const { judgeOwnAnswers } = input;
  if (isDetection && judgeOwnAnswers)
    throw invalid('judgeOwnAnswers', 'Error detection gives no answers to judge. Leave judgeOwnAnswers out.');
  const population = scorablePositions(dataset, isDetection);
  const judge = isDetection ? undefined : await judgeFor(context, dataset, input.judgeModelId);
  const assistants = judge ? { ...choice.assistants, judge } : choice.assistants;
  const frozen = await freezePrompt(context, {
    field: choice.promptField,
    input: choice.prompt ?? { shots: 0 },
    strategy,
    defaultInstruction: strategy.instruction(dataset.answerType, options),
    dataset,
    seed: input.seed,
  });
  const positions = selectPositions(population, frozen.shotPositions, input);
  return {
    dataset,
    model,
    positions,
    seed: input.seed,
    settings: {
      strategy: name,
      strategyVersion: strategy.version,
      options,
      prompt: frozen.settings,
      sampling,
      judgeOwnAnswers,
      tools,
      assistants,
    },
    secrets,
    prompt: frozen.prompt,
    async begin(transaction, evaluationId) {
      await createChunks(transaction, evaluationId, positions, model);
      await enqueuePreparation(transaction, evaluationId);
    },
  };
}

export function startEvaluation(context: TeamContext, input: StartEvaluationInput): Promise<Evaluation> {
  return createEvaluation(context, input, async () =>
    planEvaluation(context, await requireLabels(context, 'datasetId', input.datasetId), input),
  );
}
