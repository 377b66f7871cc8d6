import { actionErrorRate, averageTurns } from './agent-metrics.ts';
import { accuracy, exactMatch, passRate, tokenF1 } from './answer-metrics.ts';
import type { Metric } from './metric.ts';

export const metrics = {
  ACCURACY: accuracy,
  EXACT_MATCH: exactMatch,
  F1: tokenF1,
  PASS_RATE: passRate,
  ACTION_ERROR_RATE: actionErrorRate,
  AVERAGE_TURNS: averageTurns,
} satisfies Record<string, Metric>;

export type MetricName = keyof typeof metrics;

export const METRIC_NAMES = Object.keys(metrics) as MetricName[];
