import { flipsBetween, prepareArm, type Arm } from './arm.ts';
import { agreeWithTest, type PairedResult } from './confidence.ts';
import { mcNemar } from './mcnemar.ts';
import { subtract } from './noise.ts';
import type { Estimand, Sample } from './observations.ts';
import { contrast, pairedStandardError, pairedT } from './paired-t.ts';
import { assertAligned, countExamples, type Stratum } from './strata.ts';

export interface Comparison extends PairedResult {
  /** Candidate minus baseline. */
  difference: number;
  test: 'EXACT_MCNEMAR' | 'PAIRED_T';
  /** The examples that count on either side. */
  count: number;
  /** Examples on which the candidate's score is higher. Null, like the next two, unless each has a score of its own. */
  wins: number | null;
  losses: number | null;
  ties: number | null;
}

type Outcomes = Pick<Comparison, 'wins' | 'losses' | 'ties'>;

/** A paired test on aligned examples. Its interval excludes 0 exactly when p < 0.05. Null if a side has no data. */
export function compare(baseline: Sample[], candidate: Sample[], estimand: Estimand): Comparison | null {
  const before = prepareArm(baseline, estimand);
  const after = prepareArm(candidate, estimand);
  if (!before || !after) return null;
  assertAligned(before.datasets, after.datasets);

  const comparison = compareArms(before, after);
  const { lower, upper } = agreeWithTest(comparison, comparison.difference, comparison.pValue);
  const limit = estimand.isShare ? 1 : Infinity;
  return { ...comparison, lower: Math.max(lower, -limit), upper: Math.min(upper, limit) };
}

function compareArms(before: Arm, after: Arm): Comparison {
  const count = before.datasets.reduce(
    (sum, classes, dataset) => sum + countExamples([...classes, ...after.datasets[dataset]!]),
    0,
  );
  const flips = flipsBetween(before, after);
  if (flips) {
    const { wins, losses } = flips;
    const outcomes = { wins, losses, ties: count - wins - losses };
    return { test: 'EXACT_MCNEMAR', difference: (wins - losses) / count, ...mcNemar(flips, count), count, ...outcomes };
  }
  const observed = contrast(before, after, pairedStandardError(before.influences(), after.influences()), Infinity);
  return {
    test: 'PAIRED_T',
    difference: observed.difference,
    ...pairedT(observed, [before, after]),
    count,
    ...countOutcomes(before, after),
  };
}

function countOutcomes(baseline: Arm, candidate: Arm): Outcomes {
  const outcomes = { wins: 0, losses: 0, ties: 0 };
  for (const [dataset, before] of baseline.datasets.entries()) {
    const after = candidate.datasets[dataset]!;
    for (let example = 0; example < before[0]!.numerators.length; example++) {
      const denominators = [total(before, 'denominators', example), total(after, 'denominators', example)];
      if (denominators.every((denominator) => denominator === 0)) continue;
      if (denominators.some((denominator) => subtract(denominator, 1) !== 0)) {
        return { wins: null, losses: null, ties: null };
      }
      const change = subtract(total(after, 'numerators', example), total(before, 'numerators', example));
      outcomes[change > 0 ? 'wins' : change < 0 ? 'losses' : 'ties']++;
    }
  }
  return outcomes;
}

function total(classes: Stratum[], column: 'numerators' | 'denominators', example: number): number {
  return classes.reduce((sum, stratum) => sum + stratum[column][example]!, 0);
}
