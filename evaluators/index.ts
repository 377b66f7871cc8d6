// The public face of `errata/evaluators`.

export { splitReasoning } from './answers/reasoning.ts';
export { type AnswerType, scorers } from './answers/registry.ts';
export { type Outcome, type Score, scoreReply } from './answers/score-reply.ts';
export { bareQuestion } from './bare-question.ts';
export type { Call, Episode, Generate, Message, Reply } from './conversation.ts';
export type { Question } from './example.ts';
export { type MetricName, metrics } from './metrics/registry.ts';
export { type EpisodeScore, scoreEpisode, scorerVersion } from './score-episode.ts';
export { compare, type Comparison } from './statistics/compare.ts';
export { type Estimate, estimate, seedSpread } from './statistics/estimate.ts';
export { type Estimand, fromScores, type Observations, type Sample } from './statistics/observations.ts';
export { type RankRange, rankRanges } from './statistics/ranks.ts';
export type { Prompt } from './strategies/prompt.ts';
export { strategies, type StrategyName } from './strategies/registry.ts';
export { calculate, calculator } from './tools/calculator.ts';
export type { Tool } from './tools/tool.ts';
export { forStatistics, measure } from './metrics/measure.ts';
export { readVerdict } from './verdicts/read-verdict.ts';
