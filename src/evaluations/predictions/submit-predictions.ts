import type { Episode } from '../../../evaluators/conversation.ts';
import { scoreEpisode } from '../../../evaluators/score-episode.ts';
import type { QuestionDataset } from '../../datasets/dataset.ts';
import { examplesAt } from '../../datasets/example-store.ts';
import { requireLabels } from '../../datasets/label-policy.ts';
import { type Model, modelScope } from '../../models/model.ts';
import { invalid } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { createEvaluation, type Plan, scorablePositions } from '../create-evaluation.ts';
import type { Evaluation } from '../evaluation.ts';
import { insertResults } from '../result-store.ts';
import { become, lockEvaluation } from '../status.ts';
import { summarizeResults } from '../summarize.ts';
import type { PredictionReading, SubmitPredictionsInput } from './predictions.inputs.ts';
import { stagedEpisodes, stagePredictions } from './stage-predictions.ts';

/** Replies can be long. */
const BATCH_EXAMPLES = 250;
const MISSING: Episode = { messages: [], answerAt: null, ending: 'finished' };

const NO_VERDICTS =
  'No prediction says whether its attempt has an error. Put true or false in a column named has_error, or a step in ' +
  'first_wrong_step. An output is read as a judge\'s reply, such as "Verdict: incorrect".';

/** For a dataset that the caller may be scored on. On attempts, predictions are verdicts. */
export function planPredictions(
  context: TeamContext,
  dataset: QuestionDataset,
  model: Model,
  input: PredictionReading,
): Plan {
  const isDetection = dataset.kind === 'ATTEMPTS';
  if (dataset.answerType === 'OPEN' && !isDetection)
    throw invalid('datasetId', `${dataset.name} has OPEN answers, which only startEvaluation with a judge scores.`);
  const positions = scorablePositions(dataset, isDetection);
  return {
    dataset,
    model,
    settings: null,
    prompt: null,
    seed: 0,
    positions,
    isBulk: true,
    async begin(transaction, id) {
      const notices = await stagePredictions(context, transaction, dataset, input);
      let [missing, read] = [0, 0];
      for (let start = 0; start < positions.length; start += BATCH_EXAMPLES) {
        const examples = await examplesAt(transaction, dataset.id, [
          ...positions.subarray(start, start + BATCH_EXAMPLES),
        ]);
        const episodes = await stagedEpisodes(transaction, examples);
        missing += episodes.filter((episode) => !episode).length;
        const results = examples.map(({ position, content }, index) => {
          const episode = { ...(episodes[index] ?? MISSING), detection: isDetection ? {} : undefined };
          return { position, episode, score: scoreEpisode(dataset.answerType, content, episode), generations: [] };
        });
        read += results.filter(({ score }) => score.outcome !== 'NO_ANSWER').length;
        await insertResults(transaction, id, results);
      }
      if (isDetection && read === 0) throw invalid('source', NO_VERDICTS);
      const message = `${missing} of ${positions.length} examples have no prediction, and count as NO_ANSWER.`;
      if (missing > 0) notices.unshift({ code: 'MISSING_PREDICTIONS', message });
      const evaluation = await lockEvaluation(transaction, id);
      // No revision in the identity: of a model's submissions, the newest stands.
      await become(transaction, evaluation, 'RUNNING', {
        pin: { identity: model.id },
        done: evaluation.total,
        notices,
      });
      await become(transaction, evaluation, 'SUCCEEDED', await summarizeResults(transaction, evaluation));
    },
  };
}

/** Scores all of the predictions or none, and answers when it is done. */
export function submitPredictions(context: TeamContext, input: SubmitPredictionsInput): Promise<Evaluation> {
  return createEvaluation(context, input, async () => {
    const dataset = await requireLabels(context, 'datasetId', input.datasetId);
    return planPredictions(context, dataset, await modelScope.requireOwn(context, 'modelId', input.modelId), input);
  });
}
