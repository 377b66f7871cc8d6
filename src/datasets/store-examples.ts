import { createHash, type Hash } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { AnswerType } from '../../evaluators/answers/registry.ts';
import { copyInto, type CopyRow } from '../platform/database/copy.ts';
import { invalid, quote, UserError } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import { isStorable } from '../platform/text.ts';
import { AnswerTypeSurvey } from './answer-type-survey.ts';
import type { Dataset } from './dataset.ts';
import type { DraftBatches, ExampleDraft } from './example-draft.ts';
import { Problems } from './problems.ts';

const MAX_EXAMPLES = 10_000_000;
const MAX_KEY_LENGTH = 500;
const MAX_CHOICES = 26;

export interface ExampleSource {
  batches: DraftBatches;
  /** Null to work it out from the references. */
  answerType: AnswerType | null;
  /** Keys that a caller typed are theirs to mend; a file's ids may repeat, and then positions stand in. */
  onRepeatedKey: 'refuse' | 'number';
  /** Read once the batches have ended. */
  notices?: () => Notice[];
}

export type Contents = Pick<Dataset, 'digest' | 'answerType' | 'exampleCount' | 'notices'>;

function problemOf({ key, content, tags }: ExampleDraft): string | null {
  if (!content.question.trim()) return 'the question is empty';
  if (content.references.length === 0) return 'there is no reference answer';
  if (content.references.some((reference) => !reference.trim())) return 'a reference answer is empty';
  if (content.choices && content.choices.length > MAX_CHOICES) return `there are more than ${MAX_CHOICES} choices`;
  if (key === '' || (key && key.length > MAX_KEY_LENGTH)) return `a key needs 1 to ${MAX_KEY_LENGTH} characters`;
  if (![key ?? '', ...Object.entries(tags).flat()].every(isStorable))
    return 'a key or tag holds a NUL or a lone surrogate';
  return null;
}

/** The stored text of an example. The digest is taken of it, so the order of its fields is part of the format. */
function serialize({
  content: { question, references, choices, solution },
  tags,
}: ExampleDraft): [string, string | null] {
  const pairs = Object.entries(tags).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    JSON.stringify({ question, references, choices, solution }),
    pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : null,
  ];
}

/** Checks, counts, digests and stores the examples in one pass. */
export async function storeExamples(
  transaction: EntityManager,
  datasetId: string,
  source: ExampleSource,
): Promise<Contents> {
  const survey = new AnswerTypeSurvey(source.answerType);
  const problems = new Problems();
  const contentHash = createHash('sha256');
  const ownKeyHash = createHash('sha256');
  const positionHash = createHash('sha256');
  let count = 0;
  let hasOwnKeys = false;

  async function* rows(): AsyncGenerator<CopyRow[]> {
    for await (const drafts of source.batches) {
      const batch: [string, number, string, string, string | null][] = [];
      for (const draft of drafts) {
        const problem = 'problem' in draft ? draft.problem : problemOf(draft);
        if (problem) problems.add({ where: draft.where, problem });
        if (problems.count > 0 || 'problem' in draft) continue;
        survey.add(draft);
        hasOwnKeys ||= draft.key !== null;
        batch.push([datasetId, count, draft.key ?? String(count), ...serialize(draft)]);
        count++;
      }
      if (count > MAX_EXAMPLES)
        throw new UserError('TOO_LARGE', `A dataset may have ${MAX_EXAMPLES} examples. Split it.`);
      contentHash.update(batch.map((row) => `${row[3]}${row[4]}\n`).join(''));
      ownKeyHash.update(batch.map((row) => `${row[2]}\0`).join(''));
      positionHash.update(batch.map((row) => `${row[1]}\0`).join(''));
      yield batch;
    }
  }
  await copyInto(transaction, 'example (dataset_id, position, key, content, tag_values)', rows());

  if (problems.count > 0) {
    throw new UserError('BAD_ROWS', `Nothing was imported. Mend these and try again: ${problems.toString()}.`, [
      'input',
      'source',
    ]);
  }
  if (count === 0) throw invalid('source', 'The source has no examples.');
  const { answerType, notices } = survey.conclude();
  const keyNotice = hasOwnKeys ? await settleKeys(transaction, datasetId, source) : null;
  return {
    digest: combine(contentHash, keyNotice ? positionHash : ownKeyHash),
    answerType,
    exampleCount: count,
    notices: [...(source.notices?.() ?? []), ...notices, ...(keyNotice ? [keyNotice] : [])],
  };
}

function combine(contents: Hash, keys: Hash): string {
  return createHash('sha256').update(contents.digest()).update(keys.digest()).digest('hex');
}

/** Returns a notice if the keys had to give way to positions. */
async function settleKeys(
  transaction: EntityManager,
  datasetId: string,
  source: ExampleSource,
): Promise<Notice | null> {
  const [repeated] = await transaction.query<{ key: string }[]>(
    'SELECT key FROM example WHERE dataset_id = $1 GROUP BY key HAVING count(*) > 1 ORDER BY min(position) LIMIT 1',
    [datasetId],
  );
  if (!repeated) return null;
  const fact = `More than one example has the key ${quote(repeated.key)}`;
  if (source.onRepeatedKey === 'refuse') throw invalid('source', `${fact}. Give each its own, or leave them all out.`);
  await transaction.query('UPDATE example SET key = position WHERE dataset_id = $1', [datasetId]);
  return { code: 'KEYS_ARE_POSITIONS', message: `${fact}, so all examples are keyed by their position from 0.` };
}
