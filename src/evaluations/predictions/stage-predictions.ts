import type { EntityManager } from 'typeorm';
import { endWith, type Episode } from '../../../evaluators/conversation.ts';
import type { Dataset } from '../../datasets/dataset.ts';
import type { BadRecord } from '../../datasets/example-draft.ts';
import { allExamples, positionsByKey } from '../../datasets/example-store.ts';
import type { Example } from '../../datasets/example.ts';
import { listed } from '../../files/containers/bad-file.ts';
import { copyInto, type CopyRow } from '../../platform/database/copy.ts';
import { invalid, requireBetween } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { Notice } from '../../platform/graphql/notice.ts';
import { verdictCheck } from './check-verdict.ts';
import { exampleMatcher } from './match-examples.ts';
import type { Prediction, Predictions } from './prediction.ts';
import type { PredictionReading } from './predictions.inputs.ts';
import { QuestionIndex } from './question-index.ts';
import { readPredictions } from './read-predictions.ts';
import { PART_NAMES } from './read-verdict.ts';
import { refusal, Refusals } from './refusals.ts';

/** All that the checks may know of the examples. References and labels stay out, so that no message can betray them. */
async function outlineOf(
  transaction: EntityManager,
  dataset: Dataset,
  { hasQuestions }: Predictions,
): Promise<{ questions: QuestionIndex; stepCounts: number[] }> {
  const outline = { questions: new QuestionIndex(), stepCounts: [] as number[] };
  if (!hasQuestions && dataset.kind !== 'ATTEMPTS') return outline;
  for await (const examples of allExamples(transaction, dataset.id)) {
    for (const { position, content } of examples) {
      if (hasQuestions) outline.questions.add(position, content.question);
      outline.stepCounts[position] = content.attempt?.steps.length ?? 0;
    }
  }
  return outline;
}

function noticesOf({ name, hidesLabels, notices }: Dataset, { matchBy, unreadColumns }: Predictions): Notice[] {
  const found: Notice[] = [];
  if (matchBy === 'key' && !hidesLabels && notices.some(({ code }) => code === 'KEYS_ARE_POSITIONS')) {
    const message = `The keys of ${name} are positions from 0, not the ids in its file. Check that yours are positions too.`;
    found.push({ code: 'KEYS_ARE_POSITIONS', message });
  }
  if (unreadColumns.length > 0) {
    const message = `Not read: ${listed(unreadColumns)}. A verdict's columns are ${listed(PART_NAMES)}.`;
    found.push({ code: 'UNREAD_COLUMNS', message });
  }
  return found;
}

/** Puts the predictions in a table that lasts as long as the transaction, or refuses them all. */
export async function stagePredictions(
  context: TeamContext,
  transaction: EntityManager,
  dataset: Dataset,
  input: PredictionReading,
): Promise<Notice[]> {
  const checkVerdict = verdictCheck(requireBetween('firstStepIs', input.firstStepIs, 0, 1));
  // Read beforehand, since the transaction can run nothing else while it copies.
  const keys = await positionsByKey(transaction, dataset.id);
  const predictions = await readPredictions(context, input, dataset, (key) => keys.has(key));
  const { questions, stepCounts } = await outlineOf(transaction, dataset, predictions);
  const refusals = new Refusals();
  const match = exampleMatcher(predictions.matchBy, keys, questions, refusals);

  function episodeOf({ where, output, truncated, verdict: given }: Prediction, position: number): Episode | null {
    const ending = truncated ? 'truncated' : 'finished';
    if (!given) return output === null ? null : endWith([], { text: output, reasoning: null, ending });
    if (dataset.kind !== 'ATTEMPTS')
      return refusals.add('BAD_ROWS', where, 'a verdict is only for a dataset of ATTEMPTS. Give an output');
    if (output !== null) return refusals.add('BAD_ROWS', where, 'there is both an output and a verdict. Give one');
    const verdict = checkVerdict(given, where, stepCounts[position]!);
    if (typeof verdict === 'string') return refusals.add('BAD_ROWS', where, verdict);
    return { messages: [], answerAt: null, ending: 'finished', verdict };
  }
  function rowOf(item: Prediction | BadRecord, rank: number): CopyRow | null {
    if ('problem' in item) return refusals.add('BAD_ROWS', item.where, item.problem);
    const position = match(item, rank);
    const episode = position === null ? null : episodeOf(item, position);
    return episode && [position, JSON.stringify(episode)];
  }
  let [records, count] = [0, 0];
  async function* rows(): AsyncGenerator<CopyRow[]> {
    for await (const batch of predictions.batches) {
      const staged = batch.map((item) => rowOf(item, records++)).filter((row) => row !== null);
      // Some of so many must be refused, and the rest of the file may be of any length.
      if (records > dataset.exampleCount) return;
      count += staged.length;
      yield staged;
    }
  }
  await transaction.query('CREATE TEMPORARY TABLE prediction (position integer, episode json) ON COMMIT DROP');
  await copyInto(transaction, 'prediction', rows());

  const hasTooMany = records > dataset.exampleCount;
  refusals.requireNone(
    dataset,
    hasTooMany ? ` Reading stopped after ${records} records, as there are only ${dataset.exampleCount} examples.` : '',
  );
  if (predictions.matchBy === 'order' && records !== dataset.exampleCount) {
    throw refusal(
      'COUNTS_DIFFER',
      `To be matched by order, the file needs a record for each of the ${dataset.exampleCount} examples, but it has ` +
        `${hasTooMany ? 'more' : records}. Add the keys, or mend the file; empty lines are not records.`,
    );
  }
  if (count === 0) throw invalid('source', 'There are no predictions. Give at least one output or verdict.');
  await transaction.query('CREATE INDEX ON prediction (position); ANALYZE prediction');
  return noticesOf(dataset, predictions);
}

/** The staged episodes for these examples, in their order. */
export async function stagedEpisodes(transaction: EntityManager, examples: Example[]): Promise<(Episode | null)[]> {
  const rows = await transaction.query<{ episode: Episode | null }[]>(
    'SELECT (SELECT episode FROM prediction WHERE position = wanted) FROM unnest($1::integer[]) wanted',
    [examples.map(({ position }) => position)],
  );
  return rows.map(({ episode }) => episode);
}
