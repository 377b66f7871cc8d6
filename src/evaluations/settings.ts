import type { Assistant } from '../../evaluators/conversation.ts';
import { strategies, type StrategyName } from '../../evaluators/strategies/registry.ts';
import type { Sampling } from '../models/chat/request.ts';
import type { Pin } from '../models/model-gateway.ts';
import type { ToolsPin } from '../tools/toolbox.ts';
import { toolLabel, type ToolSettings } from '../tools/settings.ts';

/** A prompt as it was asked for. Null is the strategy's default, which differs by answer type. */
export interface PromptSettings {
  instruction: string | null;
  template: string | null;
  shots: number;
  /** Null when the shots come from the evaluated dataset. */
  shotsDatasetId: string | null;
  shotKeys: string[] | null;
}

/** All that shapes an evaluation but its dataset, model, examples and seed. Equal settings share a leaderboard entry. */
export interface Settings {
  strategy: StrategyName;
  strategyVersion: number;
  /** The strategy's own. */
  options: object;
  prompt: PromptSettings;
  sampling: Sampling;
  judgeOwnAnswers?: boolean;
  tools?: ToolSettings[];
  /** The ids of the other models that take part. */
  assistants?: Partial<Record<Assistant, string>>;
}

/** Exactly what answered: the model, and any other models and tools that took part. */
export interface EvaluationPin extends Pin {
  assistants?: Partial<Record<Assistant, Pin>>;
  tools?: ToolsPin;
  judgeVersion?: number;
}

export function labelOf({ strategy: name, options, prompt, sampling, judgeOwnAnswers, tools = [] }: Settings): string {
  const strategy = strategies[name];
  const parts = [
    strategy.label(options),
    ...tools.map(toolLabel),
    judgeOwnAnswers && 'self-judged',
    prompt.shots > 0 && `${prompt.shots}-shot`,
    (prompt.instruction !== null || prompt.template !== null) && 'own prompt',
    sampling.temperature !== strategy.temperature && `temperature ${sampling.temperature}`,
    sampling.topP !== 1 && `top-p ${sampling.topP}`,
    sampling.maxTokens !== strategy.maxTokens && `${sampling.maxTokens} tokens`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** Equal for evaluations whose OPEN answers were judged alike. */
export function judgeOf(pin: EvaluationPin | null | undefined): string {
  return `${pin?.assistants?.judge?.identity} ${pin?.judgeVersion}`;
}
