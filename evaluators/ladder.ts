import { prepareArm } from './statistics/arm.ts';
import { subtract } from './statistics/noise.ts';
import type { Estimand, Sample } from './statistics/observations.ts';
import { pairedStandardError } from './statistics/paired-t.ts';

// Blum and Hardt's Ladder: what a team learns of hidden labels is bounded by the few times that its score moves.

/** Whether the candidate beats the best so far by more than one paired standard error. */
export function climbs(best: Sample, candidate: Sample, estimand: Estimand): boolean {
  const [before, after] = [best, candidate].map((sample) => prepareArm([sample], estimand));
  if (!before || !after) return false;
  const error = pairedStandardError(before.influences(), after.influences());
  // In a mean, the gain from one example is about one standard error, and must not pass for more.
  return subtract(after.value, before.value) > error * (1 + 1 / Math.max(candidate.runs[0]!.numerators.length - 1, 1));
}

/** To a multiple of 1 ÷ `count`, so that its digits do not give away the classes' sizes. */
export function released(value: number, count: number): number {
  return Math.round(value * count) / count;
}
