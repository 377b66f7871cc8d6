import { type Metric, SHARE } from './metric.ts';

export const accuracy: Metric = {
  meaning: 'The share of examples answered correctly. Unanswered, truncated and rejected ones count as wrong.',
  higherIsBetter: true,
  estimand: SHARE,
  observe: ({ answerType, score }) =>
    !answerType || answerType === 'OPEN' ? null : [Number(score.outcome === 'CORRECT'), 1],
};

export const exactMatch: Metric = {
  ...accuracy,
  meaning: "The share of TEXT answers that equal a reference after HotpotQA's normalization.",
  observe: (evidence) => (evidence.answerType === 'TEXT' ? accuracy.observe(evidence) : null),
};

export const tokenF1: Metric = {
  meaning: "The mean token F1 of TEXT answers against their best reference, by HotpotQA's definition.",
  higherIsBetter: true,
  estimand: SHARE,
  observe: ({ answerType, score }) => (answerType === 'TEXT' ? [score.f1, 1] : null),
};

export const passRate: Metric = {
  meaning: "A judge's score of OPEN answers: solved 1, unsure 0.5, unsolved 0. No answer, or giving up, is 0.",
  higherIsBetter: true,
  estimand: SHARE,
  observe: ({ answerType, episode }) =>
    answerType === 'OPEN'
      ? [{ SOLVED: 1, UNSURE: 0.5, UNSOLVED: 0 }[episode.judgment?.verdict ?? 'UNSOLVED'], 1]
      : null,
};
