import { chainOfThought } from './chain-of-thought.ts';
import { direct } from './direct.ts';
import { errorDetection } from './error-detection.ts';
import { react } from './react/react.ts';
import { refinement } from './refinement.ts';
import { selfConsistency } from './self-consistency.ts';
import type { Strategy } from './strategy.ts';

const registry = { direct, chainOfThought, selfConsistency, refinement, react, errorDetection };

export type StrategyName = keyof typeof registry;

export const strategies: Record<StrategyName, Strategy> = registry;
