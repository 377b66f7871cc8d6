import type { EntityManager } from 'typeorm';
import { endWith, type Episode } from '../../../evaluators/conversation.ts';
import type { Dataset } from '../../datasets/dataset.ts';
import type { BadRecord } from '../../datasets/example-draft.ts';
import { Problems } from '../../datasets/problems.ts';
import { copyInto, type CopyRow } from '../../platform/database/copy.ts';
import { invalid, quote, UserError } from '../../platform/errors.ts';
import { isStorable } from '../../platform/text.ts';
import type { Prediction, PredictionBatches } from './prediction.ts';

const MAX_KEY_LENGTH = 500;

function episodeOf({ output, truncated }: Prediction): Episode {
  return endWith([], { text: output, reasoning: null, ending: truncated ? 'truncated' : 'finished' });
}

function refuse(problems: Problems, code: string, advice: string): void {
  if (problems.count > 0)
    throw new UserError(code, `Nothing was scored. ${advice}: ${problems.toString()}.`, ['input', 'source']);
}

/** Puts the predictions in a table that lasts as long as the transaction, and checks their keys against the dataset's. */
export async function stagePredictions(
  transaction: EntityManager,
  dataset: Dataset,
  batches: PredictionBatches,
): Promise<number> {
  const bad = new Problems();
  let count = 0;
  async function* rows(): AsyncGenerator<CopyRow[]> {
    for await (const batch of batches) {
      yield batch.flatMap((item: Prediction | BadRecord) => {
        if ('problem' in item) bad.add(item);
        else if (!item.key) bad.add({ where: item.where, problem: 'there is no key' });
        else if (!isStorable(item.key) || item.key.length > MAX_KEY_LENGTH)
          bad.add({ where: item.where, problem: `${quote(item.key)} is no key` });
        else return [[count++, item.key, JSON.stringify(item.where), JSON.stringify(episodeOf(item))]];
        return [];
      });
    }
  }
  await transaction.query(
    'CREATE TEMPORARY TABLE prediction (rank integer, key text COLLATE "C", place json, episode json) ON COMMIT DROP',
  );
  await copyInto(transaction, 'prediction', rows());
  refuse(bad, 'BAD_ROWS', 'Mend these and try again');
  if (count === 0) throw invalid('source', 'There are no predictions. Give at least one.');
  await transaction.query('CREATE INDEX ON prediction (key); ANALYZE prediction');

  async function find(condition: string, parameters: unknown[] = []): Promise<Problems> {
    const found = await transaction.query<{ place: string; key: string; total: number }[]>(
      `SELECT place, key, count(*) OVER () AS total FROM prediction this WHERE ${condition} ORDER BY rank LIMIT 5`,
      parameters,
    );
    const problems = new Problems();
    for (const { place, key } of found) problems.add({ where: place, problem: quote(key) });
    problems.count = found[0]?.total ?? 0;
    return problems;
  }
  const unknown = await find(
    'key IN (SELECT key FROM prediction EXCEPT SELECT key FROM example WHERE dataset_id = $1)',
    [dataset.id],
  );
  refuse(
    unknown,
    'UNKNOWN_KEYS',
    `Use the keys that ${dataset.name} gives its examples, as in its export. It has none of these`,
  );
  const repeated = await find('EXISTS (SELECT FROM prediction WHERE key = this.key AND rank < this.rank)');
  refuse(repeated, 'REPEATED_KEYS', 'Give one prediction for each example. These keys come a second time');
  return count;
}

/** The staged episodes for these keys, in their order. */
export async function stagedEpisodes(transaction: EntityManager, keys: string[]): Promise<(Episode | null)[]> {
  const rows = await transaction.query<{ episode: Episode | null }[]>(
    'SELECT (SELECT episode FROM prediction WHERE key = wanted) FROM unnest($1::text[]) wanted',
    [keys],
  );
  return rows.map(({ episode }) => episode);
}
