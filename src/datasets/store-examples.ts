import { createHash, type Hash } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { copyInto, type CopyRow } from '../platform/database/copy.ts';
import { invalid, quote, UserError } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import { AnswerTypeSurvey } from './answer-type-survey.ts';
import { describeAttempts } from './attempt-statistics.ts';
import { checkDraft } from './check-draft.ts';
import { conceal } from './conceal.ts';
import { canonical, type Content } from './content.ts';
import type { Dataset } from './dataset.ts';
import type { ExampleDraft } from './example-draft.ts';
import { Problems } from './problems.ts';
import type { ExampleSource } from './sources/source.ts';
import { countTags } from './tags.ts';

const MAX_EXAMPLES = 10_000_000;

export type Contents = Pick<
  Dataset,
  'digest' | 'kind' | 'hasTools' | 'statistics' | 'origin' | 'tagCounts' | 'answerType' | 'exampleCount' | 'notices'
>;

/** Half of a surrogate pair is no text, and no export could hold it, so it becomes U+FFFD. */
function wellFormedJson(value: object): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? part.toWellFormed() : part));
}

/** The stored text of an example. The digest is taken of it, so the order of its fields is part of the format. */
function serialize({ content, tags }: ExampleDraft): [string, string | null] {
  const pairs = Object.entries(tags).sort(([a], [b]) => (a < b ? -1 : 1));
  return [wellFormedJson(canonical(content)), pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : null];
}

/** Checks, counts, digests and stores the examples in one pass. */
export async function storeExamples(
  transaction: EntityManager,
  datasetId: string,
  source: ExampleSource,
  givenType: AnyAnswerType | null,
  /** With hidden labels, what to keep in `source_key` until `conceal` swaps it in. */
  opaqueKeyOf: ((content: Content) => string) | null,
): Promise<Contents> {
  const survey = new AnswerTypeSurvey(givenType, source.answerType);
  const problems = new Problems();
  const contentHash = createHash('sha256');
  const ownKeyHash = createHash('sha256');
  const positionHash = createHash('sha256');
  let count = 0;
  let hasOwnKeys = false;
  let hasTags = false;

  async function* rows(): AsyncGenerator<CopyRow[]> {
    for await (const drafts of source.batches) {
      const batch: [string, number, string, string, string | null, string | null][] = [];
      for (const draft of drafts.map((each) => checkDraft(each, survey.isOpen))) {
        if ('problem' in draft) problems.add(draft);
        if (problems.count > 0 || 'problem' in draft) continue;
        survey.add(draft);
        hasOwnKeys ||= draft.key !== null;
        batch.push([
          datasetId,
          count,
          draft.key ?? String(count),
          ...serialize(draft),
          opaqueKeyOf?.(draft.content) ?? null,
        ]);
        count++;
      }
      if (count > MAX_EXAMPLES)
        throw new UserError('TOO_LARGE', `A dataset may have ${MAX_EXAMPLES} examples. Split it.`);
      hasTags ||= batch.some((row) => row[4] !== null);
      contentHash.update(batch.map((row) => `${withoutTurns(row[3])}${row[4]}\n`).join(''));
      ownKeyHash.update(batch.map((row) => `${row[2]}\0`).join(''));
      positionHash.update(batch.map((row) => `${row[1]}\0`).join(''));
      yield batch;
    }
  }
  await copyInto(transaction, 'example (dataset_id, position, key, content, tag_values, source_key)', rows());

  if (problems.count > 0) {
    throw new UserError('BAD_ROWS', `Nothing was imported. Mend these and try again: ${problems.toString()}.`, [
      'input',
      'source',
    ]);
  }
  if (count === 0) throw invalid('source', 'The source has no examples, or its filters and exclusions leave none.');
  const { answerType, notices } = survey.conclude();
  const keyNotice = hasOwnKeys ? await settleKeys(transaction, datasetId, source) : null;
  const { kind, hasTools } = survey;
  if (opaqueKeyOf) await conceal(transaction, datasetId, kind);
  const described =
    kind === 'ATTEMPTS'
      ? await describeAttempts(transaction, { id: datasetId, answerType: answerType!, exampleCount: count })
      : null;
  return {
    origin: source.origin ?? null,
    tagCounts: hasTags ? await countTags(transaction, datasetId) : [],
    kind,
    hasTools,
    statistics: described?.statistics ?? null,
    digest: combine(contentHash, keyNotice ? positionHash : ownKeyHash),
    answerType,
    exampleCount: count,
    notices: [
      ...(source.notices?.() ?? []),
      ...notices,
      ...(described?.notices ?? []),
      ...(keyNotice ? [keyNotice] : []),
    ],
  };
}

/** How an agent's turns were read depends on our parser, not on the file, so it is no part of the digest. */
function withoutTurns(json: string): string {
  return json.includes('"turn":{')
    ? JSON.stringify(JSON.parse(json), (name, value: unknown) => (name === 'turn' ? undefined : value))
    : json;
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
  if (source.refusesRepeatedKeys) throw invalid('source', `${fact}. Give each its own, or leave them all out.`);
  await transaction.query('UPDATE example SET key = position WHERE dataset_id = $1', [datasetId]);
  return { code: 'KEYS_ARE_POSITIONS', message: `${fact}, so all examples are keyed by their position from 0.` };
}
