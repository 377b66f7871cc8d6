import type { ReactOptions } from '../../evaluators/strategies/react/react.ts';
import type { StrategyName } from '../../evaluators/strategies/registry.ts';
import type { QuestionDataset } from '../datasets/dataset.ts';
import { invalid, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { freezeTools } from '../tools/freeze-tools.ts';
import type { PromptInput, ReactInput, StrategyInput } from './evaluations.inputs.ts';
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

export async function chooseStrategy(
  context: TeamContext,
  dataset: QuestionDataset,
  input: StrategyInput,
): Promise<Choice> {
  if (input.react) return chooseReact(context, dataset, input.react);
  const name = input.direct ? 'direct' : 'chainOfThought';
  return { name, prompt: input[name], promptField: `strategy.${name}`, options: {} };
}
