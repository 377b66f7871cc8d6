import { strategies, type StrategyName } from '../../evaluators/strategies/registry.ts';
import type { Sampling } from '../models/chat/request.ts';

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
  prompt: PromptSettings;
  sampling: Sampling;
}

export function labelOf({ strategy: name, prompt, sampling }: Settings): string {
  const strategy = strategies[name];
  const parts = [
    strategy.label,
    prompt.shots > 0 && `${prompt.shots}-shot`,
    (prompt.instruction !== null || prompt.template !== null) && 'own prompt',
    sampling.temperature !== strategy.temperature && `temperature ${sampling.temperature}`,
    sampling.topP !== 1 && `top-p ${sampling.topP}`,
    sampling.maxTokens !== strategy.maxTokens && `${sampling.maxTokens} tokens`,
  ];
  return parts.filter(Boolean).join(', ');
}
