import { ALPHA } from './confidence.ts';

/** Holm's step-down correction, as the level below which a p-value of this family is significant. */
export function holmLevel(pValues: number[]): number {
  const ascending = Float64Array.from(pValues).sort();
  const firstKept = ascending.findIndex((pValue, position) => pValue >= ALPHA / (ascending.length - position));
  return firstKept === -1 ? ALPHA : ALPHA / (ascending.length - firstKept);
}
