import jStat from 'jstat';

/** Tests are two-sided at this level, and intervals are at one minus it. */
export const ALPHA = 0.05;
export const NORMAL_CRITICAL = 1.959963984540054;

export interface Interval {
  lower: number;
  upper: number;
}

// jstat's own `studentt` passes half the degrees of freedom as both shapes, which stops converging on large datasets.
export function studentPValue(statistic: number, degreesOfFreedom: number): number {
  return jStat.ibeta(degreesOfFreedom / (degreesOfFreedom + statistic ** 2), degreesOfFreedom / 2, 0.5);
}

export function studentCritical(degreesOfFreedom: number): number {
  const x = jStat.ibetainv(ALPHA, degreesOfFreedom / 2, 0.5);
  return Math.sqrt((degreesOfFreedom * (1 - x)) / x);
}
