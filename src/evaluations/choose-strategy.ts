import type { ReactOptions } from '../../evaluators/strategies/react/react.ts';
import type { RefinementOptions } from '../../evaluators/strategies/refinement.ts';
import type { StrategyName } from '../../evaluators/strategies/registry.ts';
import type { SelfConsistencyOptions } from '../../evaluators/strategies/self-consistency.ts';
import type { QuestionDataset } from '../datasets/dataset.ts';
import { requireCallable } from '../models/model.ts';
import { invalid, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { freezeTools } from '../tools/freeze-tools.ts';
import type {
  ErrorDetectionInput,
  PromptInput,
  ReactInput,
  RefinementInput,
  SelfConsistencyInput,
  StrategyInput,
} from './evaluations.inputs.ts';
import type { Settings } from './settings.ts';

/** A strategy's input, checked and taken apart. */
export interface Choice extends Pick<Settings, 'options' | 'tools' | 'assistants'> {
  name: StrategyName;
  prompt: PromptInput | null | undefined;
  /** The path of the prompt's input, for messages. */
  promptField: string;
  /** The tools' keys. */
  secrets?: Record<string, string>;
}

async function chooseReact(context: TeamContext, dataset: QuestionDataset, input: ReactInput): Promise<Choice> {
  const { settings: tools, secrets } = await freezeTools(context, 'strategy.react.tools', input.tools);
  if (!dataset.hasTools && tools.some(({ kind }) => kind === 'DECLARED')) {
    throw invalid('strategy.react.tools', `The examples of ${dataset.name} declare no tools. Choose other tools.`);
  }
  const options: ReactOptions = {
    maxTurns: requireBetween('strategy.react.maxTurns', input.maxTurns, 1, 100),
    nativeToolCalls: input.nativeToolCalls,
  };
  return { name: 'react', prompt: input.prompt, promptField: 'strategy.react.prompt', options, tools, secrets };
}

function chooseSelfConsistency(dataset: QuestionDataset, input: SelfConsistencyInput): Choice {
  const field = 'strategy.selfConsistency';
  if (dataset.answerType === 'OPEN')
    throw invalid(field, 'OPEN answers cannot be told equal, so they cannot vote. Choose another strategy.');
  const options: SelfConsistencyOptions = {
    samples: requireBetween(`${field}.samples`, input.samples, 1, 128),
    flawedWeight: requireBetween(`${field}.flawedWeight`, input.flawedWeight, 0, 1),
  };
  return { name: 'selfConsistency', prompt: input.prompt, promptField: `${field}.prompt`, options };
}

async function chooseRefinement(
  context: TeamContext,
  dataset: QuestionDataset,
  input: RefinementInput,
): Promise<Choice> {
  const field = 'strategy.refinement';
  const draft =
    input.draftModelId == null ? null : await requireCallable(context, `${field}.draftModelId`, input.draftModelId);
  const options: RefinementOptions = {
    maxRounds: requireBetween(`${field}.maxRounds`, input.maxRounds, 1, 20),
    draftBy: draft ? 'OTHER_MODEL' : dataset.kind === 'ATTEMPTS' ? 'DATASET' : 'MODEL',
  };
  return {
    name: 'refinement',
    prompt: input.prompt,
    promptField: `${field}.prompt`,
    options,
    assistants: draft ? { draft: draft.id } : undefined,
  };
}

function chooseErrorDetection({
  prompt,
  errorTypes = false,
  firstWrongStep = false,
}: Partial<ErrorDetectionInput>): Choice {
  return {
    name: 'errorDetection',
    prompt,
    promptField: 'strategy.errorDetection.prompt',
    options: { errorTypes, firstWrongStep },
  };
}

export async function chooseStrategy(
  context: TeamContext,
  dataset: QuestionDataset,
  given: StrategyInput | null | undefined,
): Promise<Choice> {
  const input = given ?? {};
  if (input.react) return chooseReact(context, dataset, input.react);
  if (input.selfConsistency) return chooseSelfConsistency(dataset, input.selfConsistency);
  if (input.refinement) return chooseRefinement(context, dataset, input.refinement);
  if (input.errorDetection || (!given && dataset.kind === 'ATTEMPTS'))
    return chooseErrorDetection(input.errorDetection ?? {});
  const name = input.direct ? 'direct' : 'chainOfThought';
  return { name, prompt: input[name], promptField: `strategy.${name}`, options: {} };
}
