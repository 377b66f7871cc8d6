import { flipsBetween, prepareArm, type Arm } from './arm.ts';
import { ALPHA } from './confidence.ts';
import { holmLevel } from './holm.ts';
import { mcNemarPValue } from './mcnemar.ts';
import { subtract } from './noise.ts';
import type { Estimand, Sample } from './observations.ts';
import { contrast, pairedStandardError, pairedTPValue } from './paired-t.ts';
import { assertAligned } from './strata.ts';

export interface RankRange {
  /** One more than the number of entries with a better value. */
  rank: number;
  bestRank: number;
  worstRank: number;
}

/**
 * Each entry's rank, and the ranks that paired tests with Holm's correction over all pairs cannot rule out.
 * An entry with no data comes last, and could be anywhere.
 */
export function rankRanges(entries: Sample[][], estimand: Estimand, higherIsBetter: boolean): RankRange[] {
  const ranges = entries.map(() => ({ rank: 1, bestRank: 1, worstRank: entries.length }));
  const arms = entries.map((samples) => prepareArm(samples, estimand));
  const scored = arms.flatMap((arm, entry) => (arm ? [{ arm, range: ranges[entry]! }] : []));
  for (const { arm } of scored) assertAligned(scored[0]!.arm.datasets, arm.datasets);
  for (const [entry, arm] of arms.entries()) if (!arm) ranges[entry]!.rank += scored.length;

  const strictestLevel = ALPHA / ((scored.length * (scored.length - 1)) / 2);
  const pairs = scored.flatMap((first, position) =>
    scored.slice(position + 1).map((second) => {
      const lead = subtract(first.arm.value, second.arm.value) * (higherIsBetter ? 1 : -1);
      const [better, worse] = lead > 0 ? [first.range, second.range] : [second.range, first.range];
      const isTie = lead === 0;
      return { better, worse, isTie, pValue: isTie ? 1 : pValueOf(first.arm, second.arm, strictestLevel) };
    }),
  );
  const level = holmLevel(pairs.map(({ pValue }) => pValue));
  for (const { better, worse, isTie, pValue } of pairs) {
    if (!isTie) worse.rank++;
    if (pValue < level) {
      worse.bestRank++;
      better.worstRank--;
    }
  }
  return ranges;
}

/** The p-value of `compare`, except that one below `strictestLevel` may be any number below it. */
function pValueOf(first: Arm, second: Arm, strictestLevel: number): number {
  const flips = flipsBetween(first, second);
  if (flips) return mcNemarPValue(flips);
  // A paired standard error is at most the sum of the two sides' own, so distant pairs need no pass over the examples.
  const enoughChanges = 2 - Math.log2(strictestLevel);
  const atWorst = contrast(first, second, first.standardError() + second.standardError(), enoughChanges);
  const ceiling = pairedTPValue(atWorst);
  if (ceiling < strictestLevel) return ceiling;
  return pairedTPValue({ ...atWorst, standardError: pairedStandardError(first.influences(), second.influences()) });
}
