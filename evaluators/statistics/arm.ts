import { countFlips, packRightAnswers, type Flips, type RightAnswers } from './mcnemar.ts';
import type { Estimand, Sample } from './observations.ts';
import { pairedStandardError } from './paired-t.ts';
import { influences, summarize, type Summary } from './summary.ts';

/** One side of a paired test, prepared once however many others it meets. */
export interface Arm extends Summary {
  rightAnswers: RightAnswers | null;
  influences(): Float64Array;
  standardError(): number;
}

export function prepareArm(samples: Sample[], estimand: Estimand): Arm | null {
  const summary = summarize(samples, estimand);
  if (!summary) return null;
  const ownInfluences = once(() => influences(summary));
  return {
    ...summary,
    rightAnswers: summary.proportion && packRightAnswers(summary.proportion),
    influences: ownInfluences,
    standardError: once(() => pairedStandardError(new Float64Array(ownInfluences().length), ownInfluences())),
  };
}

/** Null unless McNemar's test applies: both arms are right or wrong on the same examples of one dataset. */
export function flipsBetween({ rightAnswers: baseline }: Arm, { rightAnswers: candidate }: Arm): Flips | null {
  return baseline && candidate && baseline.leftOut === candidate.leftOut ? countFlips(baseline, candidate) : null;
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
