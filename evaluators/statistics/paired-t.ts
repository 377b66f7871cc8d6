import { ALPHA, studentCritical, studentPValue, type PairedResult } from './confidence.ts';
import { subtract } from './noise.ts';
import { unseenShare } from './proportion.ts';
import type { Stratum } from './strata.ts';
import { slopes, type Summary } from './summary.ts';

/** What the paired t-test needs to know about two summaries of the same examples. */
export interface Contrast {
  difference: number;
  standardError: number;
  degreesOfFreedom: number;
  /** The examples that the two score differently. */
  changedCount: number;
}

/** Counting changed examples stops at `changedLimit`, for callers to whom a few dozen are as good as all. */
export function contrast(baseline: Summary, candidate: Summary, standardError: number, changedLimit: number): Contrast {
  return {
    difference: subtract(candidate.value, baseline.value),
    standardError,
    // The smallest stratum's, because pooling them trusts a small stratum that happens to show no spread.
    degreesOfFreedom: Math.min(baseline.smallestCount, candidate.smallestCount) - 1,
    changedCount: countChanged(baseline, candidate, changedLimit),
  };
}

/** The standard error of a difference, from the influences of each side. */
export function pairedStandardError(baseline: Float64Array, candidate: Float64Array): number {
  let variance = 0;
  for (let example = 0; example < baseline.length; example++) {
    const influence = candidate[example]! - baseline[example]!;
    variance += influence * influence;
  }
  return Math.sqrt(variance);
}

function countChanged(baseline: Summary, candidate: Summary, limit: number): number {
  let count = 0;
  baseline.datasets.forEach((before, dataset) => {
    const after = candidate.datasets[dataset]!;
    for (let example = 0; example < before[0]!.numerators.length && count < limit; example++) {
      if (before.some((stratum, classIndex) => differ(stratum, after[classIndex]!, example))) count++;
    }
  });
  return count;
}

function differ(before: Stratum, after: Stratum, example: number): boolean {
  const denominatorBefore = before.denominators[example]!;
  const denominatorAfter = after.denominators[example]!;
  if (denominatorBefore === 0 || denominatorAfter === 0) return denominatorBefore !== denominatorAfter;
  return subtract(before.numerators[example]! * denominatorAfter, after.numerators[example]! * denominatorBefore) !== 0;
}

/** Student's p-value, but never below the chance that all the changed examples fall the same way by luck. */
export function pairedTPValue({ difference, standardError, degreesOfFreedom, changedCount }: Contrast): number {
  if (difference === 0 || degreesOfFreedom === 0 || changedCount === 0) return 1;
  return Math.max(studentPValue(difference / standardError, degreesOfFreedom), 2 ** (1 - changedCount));
}

export function pairedT(observed: Contrast, summaries: Summary[]): PairedResult {
  const { difference, standardError, degreesOfFreedom, changedCount } = observed;
  const size = Math.abs(difference);
  const { isShare } = summaries[0]!.estimand;
  const range = isShare ? 1 : Math.max(...summaries.map(largestScore));
  // The test rejects when the difference exceeds both of these: Student's margin, and that of the p-value's floor.
  const margin = Math.max(
    degreesOfFreedom === 0 ? size + range : studentCritical(degreesOfFreedom) * standardError,
    2 * unseenShare(changedCount) * size,
  );
  // Rare large changes that the sample missed widen the interval too. Towards 0 their part fades as the difference
  // nears significance, so that the interval and the test agree.
  const unseen = range * Math.max(...summaries.map(unseenReach));
  const outward = Math.hypot(margin, unseen);
  const inward = Math.hypot(margin, size === 0 ? unseen : unseen * Math.max(0, 1 - size / margin));
  const couldReject =
    pairedTPValue({ ...observed, difference: 1, standardError: 0 }) < ALPHA && margin > 0 && !(isShare && margin >= 1);
  return {
    pValue: pairedTPValue(observed),
    lower: difference - (difference > 0 ? inward : outward),
    upper: difference + (difference > 0 ? outward : inward),
    detectableDifference: couldReject ? margin : null,
  };
}

/** How far the value could move if what one stratum's sample missed scored at the other end of 0..1. */
function unseenReach(summary: Summary): number {
  const reaches = summary.datasets.flatMap((classes) =>
    slopes(summary, classes).map((slope, classIndex) => slope * unseenShare(classes[classIndex]!.count)),
  );
  return Math.max(...reaches);
}

/** Stands in for the range of a metric that has no bounds. */
function largestScore({ datasets }: Summary): number {
  let largest = 0;
  for (const { numerators, denominators } of datasets.flat()) {
    denominators.forEach((denominator, example) => {
      if (denominator !== 0) largest = Math.max(largest, Math.abs(numerators[example]! / denominator));
    });
  }
  return largest;
}
