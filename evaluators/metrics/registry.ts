import { actionErrorRate, averageTurns } from './agent-metrics.ts';
import { accuracy, exactMatch, passRate, tokenF1 } from './answer-metrics.ts';
import { detection, errorTypeMacroF1, firstWrongStepF1, judgmentAuroc, selfJudgment } from './judgment-metrics.ts';
import type { Metric } from './metric.ts';

const registry = {
  ACCURACY: accuracy,
  EXACT_MATCH: exactMatch,
  F1: tokenF1,
  PASS_RATE: passRate,
  ACTION_ERROR_RATE: actionErrorRate,
  AVERAGE_TURNS: averageTurns,
  JUDGMENT_BALANCED_ACCURACY: detection.balanced,
  JUDGMENT_ACCURACY: detection.all,
  JUDGMENT_ACCURACY_ON_ERRORS: detection.onErrors,
  JUDGMENT_ACCURACY_ON_CLEAN: detection.onClean,
  MAJORITY_BASELINE: detection.majority,
  FIRST_WRONG_STEP_F1: firstWrongStepF1,
  ERROR_TYPE_MACRO_F1: errorTypeMacroF1,
  JUDGMENT_AUROC: judgmentAuroc,
  SELF_JUDGMENT_BALANCED_ACCURACY: selfJudgment.balanced,
  SELF_JUDGMENT_ACCURACY: selfJudgment.all,
  SELF_JUDGMENT_ACCURACY_ON_ERRORS: selfJudgment.onErrors,
  SELF_JUDGMENT_ACCURACY_ON_CLEAN: selfJudgment.onClean,
  SELF_JUDGMENT_MAJORITY_BASELINE: selfJudgment.majority,
};

export type MetricName = keyof typeof registry;

export const metrics: Record<MetricName, Metric> = registry;

export const METRIC_NAMES = Object.keys(metrics) as MetricName[];
