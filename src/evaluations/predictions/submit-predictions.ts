import type { Episode } from '../../../evaluators/conversation.ts';
import { scoreEpisode } from '../../../evaluators/score-episode.ts';
import { requireQuestions } from '../../datasets/dataset.ts';
import { allExamples } from '../../datasets/example-store.ts';
import { openFile } from '../../files/file-store.ts';
import { modelScope } from '../../models/model.ts';
import { invalid } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { allPositions, createEvaluation, type Plan } from '../create-evaluation.ts';
import type { Evaluation } from '../evaluation.ts';
import { insertResults } from '../result-store.ts';
import { become, lockEvaluation } from '../status.ts';
import { summarizeResults } from '../summarize.ts';
import type { PredictionBatches } from './prediction.ts';
import type { SubmitPredictionsInput } from './predictions.inputs.ts';
import { readPredictions } from './read-predictions.ts';
import { stagedEpisodes, stagePredictions } from './stage-predictions.ts';

const MISSING: Episode = { messages: [], answerAt: null, ending: 'finished' };

async function openPredictions(
  context: TeamContext,
  { source, mapping }: SubmitPredictionsInput,
): Promise<PredictionBatches> {
  if (source.fileId !== undefined)
    return readPredictions(await openFile(context, 'source.fileId', source.fileId), mapping ?? {});
  return [
    source.predictions!.map(({ exampleKey, output, truncated }, index) => {
      const where = `predictions[${index}]`;
      return output == null ? { where, problem: 'there is no output' } : { where, key: exampleKey, output, truncated };
    }),
  ];
}

async function plan(context: TeamContext, input: SubmitPredictionsInput): Promise<Plan> {
  const dataset = await requireQuestions(context, 'datasetId', input.datasetId);
  const model = await modelScope.requireOwn(context, 'modelId', input.modelId);
  if (dataset.answerType === 'OPEN')
    throw invalid('datasetId', `${dataset.name} has OPEN answers, which only startEvaluation with a judge scores.`);
  const predictions = await openPredictions(context, input);
  return {
    dataset,
    model,
    settings: null,
    prompt: null,
    seed: 0,
    positions: allPositions(dataset),
    isBulk: true,
    async begin(transaction, id) {
      const missing = dataset.exampleCount - (await stagePredictions(transaction, dataset, predictions));
      for await (const examples of allExamples(transaction, dataset.id)) {
        const episodes = await stagedEpisodes(
          transaction,
          examples.map(({ key }) => key),
        );
        const results = examples.map(({ position, content }, index) => {
          const episode = episodes[index] ?? MISSING;
          return { position, episode, score: scoreEpisode(dataset.answerType, content, episode), generations: [] };
        });
        await insertResults(transaction, id, results);
      }

      const evaluation = await lockEvaluation(transaction, id);
      const message = `${missing} of ${evaluation.total} examples have no prediction, and count as NO_ANSWER.`;
      const notices = missing > 0 ? [{ code: 'MISSING_PREDICTIONS', message }] : [];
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
  return createEvaluation(context, input, () => plan(context, input));
}
