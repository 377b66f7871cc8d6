import type { Score } from '../answers/score-reply.ts';
import type { Episode } from '../conversation.ts';
import type { AnyAnswerType } from '../example.ts';
import type { Labels, Verdict } from '../labels.ts';
import type { Estimand, Observations } from '../statistics/observations.ts';

/** One example's part in a metric; see `Observations`. */
export type Observation = [numerator: number, denominator: number, classIndex?: number];

/** A verdict beside the truth. The verdict is null where none could be read. */
export interface Judgment {
  truth: Labels & { hasError: boolean };
  verdict: Verdict | null;
}

/** What a metric may look at for one example. */
export interface Evidence {
  /** Null where the task is to judge, not to answer. */
  answerType: AnyAnswerType | null;
  episode: Episode;
  score: Score;
  detection: Judgment | null;
  selfJudgment: Judgment | null;
  /** Of the attempt that refinement began with. */
  draftScore: Score | null;
}

export interface Metric {
  meaning: string;
  higherIsBetter: boolean;
  estimand: Estimand;
  /** A tally without which an evaluation lacks this metric. */
  needs?: string;
  /** For a metric that is no mean of per-example scores: turns its observations into ones whose mean it is. */
  linearize?(this: void, run: Observations): Observations;
  /** Null where the metric does not apply. */
  observe(evidence: Evidence): Observation | null;
}

export const SHARE: Estimand = { classCount: 1, combine: 'mean', isShare: true };
