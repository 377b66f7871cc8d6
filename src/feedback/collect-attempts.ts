import { type Attempt, stepsOf } from '../../evaluators/attempt.ts';
import { withReasoningApart } from '../../evaluators/conversation.ts';
import { type Dataset, datasetScope } from '../datasets/dataset.ts';
import type { ExampleDraft } from '../datasets/example-draft.ts';
import { createDataset } from '../datasets/import-dataset.ts';
import type { ExampleSource } from '../datasets/sources/source.ts';
import { requireOwnEvaluation } from '../evaluations/evaluation-scope.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import { scoreOf } from '../evaluations/result.ts';
import { type WholeResult, wholeResults } from '../evaluations/whole-results.ts';
import { modelScope } from '../models/model.ts';
import { invalid } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';

const MAX_EVALUATIONS = 100;

/** The result as an attempt, labelled by the scorer. */
export function attemptOf({ episode, example, outcome, observations }: WholeResult): Attempt {
  const own = episode.messages.filter(({ isShot }) => !isShot).map(withReasoningApart);
  // A submitted prediction has no prompt.
  const messages = own.some(({ role }) => role === 'USER')
    ? own
    : [{ role: 'USER', content: example.content.question } as const, ...own];
  return {
    messages,
    steps: stepsOf(messages),
    truncated: episode.ending === 'finished' ? undefined : true,
    answerIsCorrect: outcome === 'CORRECT',
    f1: scoreOf(observations.F1) ?? undefined,
  };
}

async function requireCollectable(
  context: TeamContext,
  id: string,
): Promise<{ evaluation: Evaluation; dataset: Dataset }> {
  const evaluation = await requireOwnEvaluation(context, 'evaluationIds', id);
  const dataset = await datasetScope.linked(context, evaluation.datasetId);
  if (!dataset) throw invalid('evaluationIds', `The dataset of ${id} has been withdrawn, and its answers with it.`);
  if (evaluation.status !== 'SUCCEEDED')
    throw invalid('evaluationIds', `${id} has not succeeded yet. Wait for it, or leave it out.`);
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

  async function* batches(): AsyncGenerator<ExampleDraft[]> {
    for (const [index, { evaluation }] of sources.entries()) {
      const model = (await modelScope.unchecked(context, evaluation.modelId))!;
      const temperature = evaluation.sampling?.temperature;
      const tags = { model: model.name, ...(temperature != null && { temperature: String(temperature) }) };
      for await (const results of wholeResults(context.database, evaluation)) {
        const tried = results.filter(({ episode }) =>
          episode.messages.some(({ role, isShot }) => role === 'ASSISTANT' && !isShot),
        );
        unanswered += results.length - tried.length;
        yield tried.map((result) => {
          const { key, content, tagValues } = result.example;
          const where = `key ${key}`;
          return {
            where,
            key: sources.length > 1 ? `${key}#${index + 1}` : key,
            content: { ...content, attempt: attemptOf(result) },
            tags: { ...tagValues, ...tags },
          };
        });
      }
    }
  }
  const notices: ExampleSource['notices'] = () =>
    unanswered > 0
      ? [{ code: 'NO_ATTEMPT', message: `Results in which the model wrote nothing were left out: ${unanswered}.` }]
      : [];
  return { batches: batches(), answerType: types[0], notices, origin: { evaluationIds: ids } };
}

export function collectAttempts(context: TeamContext, name: string, evaluationIds: string[]): Promise<Dataset> {
  return createDataset(context, { name, visibility: 'PRIVATE' }, () => attemptSource(context, evaluationIds));
}
