import type { Score } from '../answers/score-reply.ts';
import type { Episode } from '../conversation.ts';
import type { AnyAnswerType } from '../example.ts';
import type { Estimand } from '../statistics/observations.ts';

/** One example's part in a metric; see `Observations`. */
export type Observation = [numerator: number, denominator: number, classIndex?: number];

/** What a metric may look at for one example. */
export interface Evidence {
  answerType: AnyAnswerType;
  episode: Episode;
  score: Score;
}

export interface Metric {
  meaning: string;
  higherIsBetter: boolean;
  estimand: Estimand;
  /** Null where the metric does not apply. */
  observe(evidence: Evidence): Observation | null;
}

export const SHARE: Estimand = { classCount: 1, combine: 'mean', isShare: true };
