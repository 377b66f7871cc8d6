import type { AnswerType } from '../answers/registry.ts';
import type { Score } from '../answers/score-reply.ts';
import type { Estimand } from '../statistics/observations.ts';

/** One example's part in a metric; see `Observations`. */
export type Observation = [numerator: number, denominator: number, classIndex?: number];

/** What a metric may look at for one example. */
export interface Evidence {
  answerType: AnswerType;
  score: Score;
}

export interface Metric {
  meaning: string;
  higherIsBetter: boolean;
  estimand: Estimand;
  /** Null where the metric does not apply, which must be so for all of an evaluation's examples or for none. */
  observe(evidence: Evidence): Observation | null;
}

export const SHARE: Estimand = { classCount: 1, combine: 'mean', isShare: true };
