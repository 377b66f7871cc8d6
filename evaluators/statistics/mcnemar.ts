import jStat from 'jstat';
import { ALPHA, type PairedResult } from './confidence.ts';
import { clopperPearson } from './proportion.ts';
import type { Stratum } from './strata.ts';

// Up to here the binomial coefficients are exact in a double, so 5 wins and no loss is 0.0625 to the last digit.
const MOST_SUMMED_FLIPS = 50;
// From here jstat's continued fraction runs out of steps near an even split, where the normal curve is right to 1e-5.
const FEWEST_NORMAL_FLIPS = 20_000;

/** Right/wrong scores, 32 examples to a word. */
export interface RightAnswers {
  bits: Int32Array;
  rightCount: number;
  /** Equal for two lists exactly when they leave out the same examples. */
  leftOut: string;
}

export interface Flips {
  wins: number;
  losses: number;
}

export function packRightAnswers({ numerators, denominators, numeratorSum, count }: Stratum): RightAnswers {
  const bits = new Int32Array((numerators.length + 31) >>> 5);
  const counted = new Int32Array(bits.length);
  for (let example = 0; example < numerators.length; example++) {
    bits[example >>> 5]! |= (numerators[example]! & denominators[example]!) << example;
    counted[example >>> 5]! |= denominators[example]! << example;
  }
  return { bits, rightCount: numeratorSum, leftOut: count === numerators.length ? '' : counted.join() };
}

export function countFlips(baseline: RightAnswers, candidate: RightAnswers): Flips {
  const { bits: before } = baseline;
  const { bits: after } = candidate;
  let flips = 0;
  for (let word = 0; word < before.length; word++) flips += countBits(before[word]! ^ after[word]!);
  const wins = (flips + candidate.rightCount - baseline.rightCount) / 2;
  return { wins, losses: flips - wins };
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  const bytes = (nibbles + (nibbles >>> 4)) & 0x0f0f0f0f;
  const halves = bytes + (bytes >>> 8);
  return (halves + (halves >>> 16)) & 0x3f;
}

/** The two-sided exact test that a flip is as likely to go either way. */
export function mcNemarPValue({ wins, losses }: Flips): number {
  const flips = wins + losses;
  const fewer = wins < losses ? wins : losses;
  const lead = flips - 2 * fewer;
  if (lead <= 1) return 1;
  if (flips <= MOST_SUMMED_FLIPS) {
    let ways = 1;
    let sum = 1;
    for (let chosen = 1; chosen <= fewer; chosen++) {
      ways = (ways * (flips - chosen + 1)) / chosen;
      sum += ways;
    }
    return sum / 2 ** (flips - 1);
  }
  if (flips >= FEWEST_NORMAL_FLIPS && lead ** 2 < flips) return 2 * jStat.normal.cdf(1 - lead, 0, Math.sqrt(flips));
  return 2 * jStat.ibeta(0.5, flips - fewer, fewer + 1);
}

export function mcNemar({ wins, losses }: Flips, count: number): PairedResult {
  const lead = smallestSignificantLead(wins + losses);
  return {
    pValue: mcNemarPValue({ wins, losses }),
    lower: lowerBound(wins, losses, count),
    upper: -lowerBound(losses, wins, count),
    detectableDifference: lead === null ? null : lead / count,
  };
}

/**
 * The difference is the share of examples that flip times the flips' net direction, from -1 to 1. Each factor has an
 * exact interval, and their margins add in quadrature. The bound takes the sign of the direction's bound, which is the
 * test's own verdict.
 */
function lowerBound(wins: number, losses: number, count: number): number {
  const flips = wins + losses;
  const flipShare = flips / count;
  const difference = (wins - losses) / count;
  const direction = 2 * clopperPearson(wins, flips).lower - 1;
  const worstShare = clopperPearson(flips, count)[direction > 0 ? 'lower' : 'upper'];
  return difference - Math.hypot(difference - flipShare * direction, direction * (worstShare - flipShare));
}

function smallestSignificantLead(flips: number): number | null {
  // The normal approximation asks for 1.96 standard deviations, and the exact test for no less.
  for (let wins = Math.floor((flips + 1.9 * Math.sqrt(flips)) / 2); wins <= flips; wins++) {
    if (mcNemarPValue({ wins, losses: flips - wins }) < ALPHA) return 2 * wins - flips;
  }
  return null;
}
