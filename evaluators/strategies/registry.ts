import { chainOfThought } from './chain-of-thought.ts';
import { direct } from './direct.ts';
import type { Strategy } from './strategy.ts';

export const strategies = { direct, chainOfThought } satisfies Record<string, Strategy>;

export type StrategyName = keyof typeof strategies;
