import jStat from 'jstat';
import { ALPHA, NORMAL_CRITICAL, type Interval } from './confidence.ts';

export function wilson(successes: number, trials: number): Interval {
  const zSquared = NORMAL_CRITICAL ** 2;
  const centre = successes + zSquared / 2;
  const margin = NORMAL_CRITICAL * Math.sqrt((successes * (trials - successes)) / trials + zSquared / 4);
  return {
    lower: successes === 0 ? 0 : (centre - margin) / (trials + zSquared),
    upper: successes === trials ? 1 : (centre + margin) / (trials + zSquared),
  };
}

/** The proportions that the exact binomial test does not reject. */
export function clopperPearson(successes: number, trials: number): Interval {
  const lowerBound = (count: number): number =>
    count === 0 ? 0 : jStat.ibetainv(ALPHA / 2, count, trials - count + 1);
  return { lower: lowerBound(successes), upper: 1 - lowerBound(trials - successes) };
}

/** The largest share of a population that a sample of this size can plausibly have missed altogether. */
export function unseenShare(trials: number): number {
  return 1 - (ALPHA / 2) ** (1 / trials);
}
