import jStat from 'jstat';

/** Tests are two-sided at this level, and intervals are at one minus it. */
export const ALPHA = 0.05;
export const NORMAL_CRITICAL = 1.959963984540054;

export interface Interval {
  lower: number;
  upper: number;
}

export interface PairedResult extends Interval {
  pValue: number;
  /** The size from which a difference would have been significant in these data. Null if none would. */
  detectableDifference: number | null;
}

/** Keeps a difference's interval on the side of 0 that its p-value gives, where rounding could put it on the other. */
export function agreeWithTest({ lower, upper }: Interval, difference: number, pValue: number): Interval {
  if (pValue >= ALPHA) return { lower: Math.min(lower, 0), upper: Math.max(upper, 0) };
  return difference > 0
    ? { lower: Math.max(lower, Number.MIN_VALUE), upper }
    : { lower, upper: Math.min(upper, -Number.MIN_VALUE) };
}

// jstat's own `studentt` passes half the degrees of freedom as both shapes, which stops converging on large datasets.
export function studentPValue(statistic: number, degreesOfFreedom: number): number {
  return jStat.ibeta(degreesOfFreedom / (degreesOfFreedom + statistic ** 2), degreesOfFreedom / 2, 0.5);
}

export function studentCritical(degreesOfFreedom: number): number {
  const x = jStat.ibetainv(ALPHA, degreesOfFreedom / 2, 0.5);
  return Math.sqrt((degreesOfFreedom * (1 - x)) / x);
}
