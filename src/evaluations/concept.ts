import type { ModelGateway } from '../models/model-gateway.ts';
import type { Concept } from '../platform/concept.ts';
import type { Platform } from '../platform/platform.ts';
import type { JobHandler } from '../platform/queue/job.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { visibleEvaluation } from './evaluation-scope.ts';
import { Evaluation, EVALUATION_PREFIX } from './evaluation.ts';
import { EvaluationsResolver } from './evaluations.resolver.ts';
import { resultsExportRoute } from './export.route.ts';
import { chunkHandler } from './jobs/chunk.job.ts';
import { finishHandler } from './jobs/finish.job.ts';
import { prepareHandler } from './jobs/prepare.job.ts';
import { EvaluationJudgmentResolver, ResultJudgmentResolver } from './judgment.resolver.ts';
import { PredictionsResolver } from './predictions/predictions.resolver.ts';
import {
  EvaluationRescoringResolver,
  RescoringResolver,
  ResultChangeResolver,
} from './rescoring/rescoring.resolver.ts';
import { Rescoring, ResultChange } from './rescoring/rescoring.ts';
import { resultById } from './result-store.ts';
import { Result, RESULT_PREFIX } from './result.ts';
import { EvaluationResultsResolver, ResultsResolver } from './results.resolver.ts';

export const evaluations: Concept = {
  entities: [Evaluation, Result, Rescoring, ResultChange],
  resolvers: [
    EvaluationsResolver,
    EvaluationResultsResolver,
    ResultsResolver,
    PredictionsResolver,
    EvaluationJudgmentResolver,
    ResultJudgmentResolver,
    EvaluationRescoringResolver,
    RescoringResolver,
    ResultChangeResolver,
  ],
  routes: resultsExportRoute,
  nodes: { [EVALUATION_PREFIX]: visibleEvaluation, [RESULT_PREFIX]: resultById },
};

export function evaluationJobs(platform: Platform, gateway: ModelGateway): JobHandler[] {
  const toolbox = new Toolbox(platform, gateway.runners);
  return [
    prepareHandler(platform, gateway, toolbox),
    chunkHandler(platform, gateway, toolbox),
    finishHandler(platform),
  ];
}
