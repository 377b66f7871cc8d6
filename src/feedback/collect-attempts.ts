import { type Dataset, datasetScope } from '../datasets/dataset.ts';
import type { ExampleDraft } from '../datasets/example-draft.ts';
import { createDataset } from '../datasets/import-dataset.ts';
import type { ExampleSource } from '../datasets/sources/source.ts';
import { visibleEvaluation } from '../evaluations/evaluation-scope.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import { readerOf } from '../evaluations/transcript.ts';
import { wholeResults } from '../evaluations/whole-results.ts';
import { modelScope } from '../models/model.ts';
import { invalid, notFound } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { ownFeedbackOn } from './feedback-store.ts';
import { standingLabels } from './feedback.ts';
import { attemptOf } from './result-attempt.ts';

const MAX_EVALUATIONS = 100;

async function requireCollectable(
  context: TeamContext,
  id: string,
): Promise<{ evaluation: Evaluation; dataset: Dataset }> {
  const evaluation = await visibleEvaluation(context, id);
  if (!evaluation) throw notFound('evaluationIds', 'evaluation', id);
  const dataset = await datasetScope.linked(context, evaluation.datasetId);
  if (!dataset) throw invalid('evaluationIds', `The dataset of ${id} has been withdrawn, and its answers with it.`);
  if (evaluation.status !== 'SUCCEEDED')
    throw invalid('evaluationIds', `${id} has not succeeded yet. Wait for it, or leave it out.`);
  if (!(await readerOf(context, evaluation)).seesObservations)
    throw invalid('evaluationIds', `${id} searched passages that you cannot see, so its turns are withheld.`);
  return { evaluation, dataset };
}

async function attemptSource(context: TeamContext, evaluationIds: string[]): Promise<ExampleSource> {
  const ids = [...new Set(evaluationIds)];
  if (ids.length === 0 || ids.length > MAX_EVALUATIONS)
    throw invalid('evaluationIds', `Name 1 to ${MAX_EVALUATIONS} evaluations.`);
  const sources = await Promise.all(ids.map((id) => requireCollectable(context, id)));
  const types = [...new Set(sources.map(({ dataset }) => dataset.answerType))];
  if (types.length > 1)
    throw invalid('evaluationIds', `The evaluations have ${types.join(' and ')} answers. Collect them apart.`);
  let unanswered = 0;
  let disputed = 0;

  async function* batches(): AsyncGenerator<ExampleDraft[]> {
    for (const [index, { evaluation }] of sources.entries()) {
      const model = (await modelScope.unchecked(context, evaluation.modelId))!;
      const temperature = evaluation.sampling?.temperature;
      const tags = { model: model.name, ...(temperature != null && { temperature: String(temperature) }) };
      const [reader, feedback] = await Promise.all([
        readerOf(context, evaluation),
        ownFeedbackOn(context, evaluation.id),
      ]);
      for await (const results of wholeResults(context.database, evaluation)) {
        yield results.flatMap((result): ExampleDraft[] => {
          const { key, content, tagValues } = result.example;
          const attempt = attemptOf({ ...result, question: content.question }, reader);
          if (!attempt) {
            unanswered++;
            return [];
          }
          const given = feedback.get(result.position);
          const labels = given && standingLabels(given);
          if (labels === null) disputed++;
          const ownKey = sources.length > 1 ? `${key}#${index + 1}` : key;
          return [
            {
              where: `key ${key}`,
              key: ownKey,
              content: { ...content, tools: result.episode.tools ?? content.tools, attempt: { ...attempt, ...labels } },
              tags: { ...tagValues, ...tags, outcome: result.outcome },
            },
          ];
        });
      }
    }
  }
  const notices: ExampleSource['notices'] = () => [
    ...(unanswered > 0
      ? [{ code: 'NO_ATTEMPT', message: `Results that hold no attempt at an answer were left out: ${unanswered}.` }]
      : []),
    ...(disputed > 0
      ? [
          {
            code: 'FEEDBACK_DISPUTED',
            message: `Attempts whose authors are split on whether there is an error have no labels: ${disputed}.`,
          },
        ]
      : []),
  ];
  return {
    batches: batches(),
    answerType: types[0],
    notices,
    hasHiddenLabels: sources.some(({ dataset }) => dataset.hidesLabels),
    origin: { evaluationIds: ids },
  };
}

export function collectAttempts(context: TeamContext, name: string, evaluationIds: string[]): Promise<Dataset> {
  return createDataset(context, { name, visibility: 'PRIVATE' }, () => attemptSource(context, evaluationIds));
}
