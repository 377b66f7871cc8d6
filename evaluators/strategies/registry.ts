import { chainOfThought } from './chain-of-thought.ts';
import { direct } from './direct.ts';
import { react } from './react/react.ts';
import type { Strategy } from './strategy.ts';

const registry = { direct, chainOfThought, react };

export type StrategyName = keyof typeof registry;

export const strategies: Record<StrategyName, Strategy> = registry;
