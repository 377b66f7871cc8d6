import type { Question } from '../../evaluators/example.ts';
import type { Queryable } from '../platform/database/database.ts';
import { inBatches, selectAs } from '../platform/database/rows.ts';
import type { Context } from '../platform/graphql/context.ts';
import { childLoader, childrenSql, pageLoader } from '../platform/graphql/loader.ts';
import { parseChildId } from '../platform/ids.ts';
import { isStorable } from '../platform/text.ts';
import type { Content } from './content.ts';
import { type Dataset, datasetScope } from './dataset.ts';
import { Example } from './example.ts';
import { shownExample } from './label-policy.ts';

const SELECT =
  'SELECT dataset_id AS "datasetId", position, key, content, tag_values AS "tagValues", source_key AS "sourceKey" FROM example';

const loadPage = pageLoader(Example, `${SELECT} WHERE dataset_id = page.parent_id AND position > page.after`);

export async function examplePage(
  context: Context,
  dataset: Dataset,
  after: number,
  count: number,
): Promise<Example[]> {
  return (await loadPage(context, [dataset.id, after, count])).map((example) =>
    shownExample(context, dataset, example),
  );
}

export function allExamples<Held extends Content = Question>(
  database: Queryable,
  datasetId: string,
): AsyncGenerator<Example<Held>[]> {
  const sql = `${SELECT} WHERE dataset_id = $1 AND position > $2 AND position <= $2 + 1000 ORDER BY position`;
  return inBatches((after) => selectAs(database, Example<Held>, sql, [datasetId, after]));
}

/** In the order of `positions`. */
export function examplesAt(database: Queryable, datasetId: string, positions: number[]): Promise<Example[]> {
  const sql = `SELECT found.* FROM unnest($2::integer[]) wanted, LATERAL (${SELECT} WHERE dataset_id = $1 AND position = wanted LIMIT 1) found`;
  return selectAs(database, Example, sql, [datasetId, positions]);
}

export function examplesByKey(database: Queryable, datasetId: string, keys: string[]): Promise<Example[]> {
  return selectAs(database, Example, `${SELECT} WHERE dataset_id = $1 AND key = ANY ($2)`, [
    datasetId,
    keys.filter(isStorable),
  ]);
}

export async function positionsByKey(database: Queryable, datasetId: string): Promise<Map<string, number>> {
  const rows = await database.query<{ key: string; position: number }[]>(
    'SELECT key, position FROM example WHERE dataset_id = $1',
    [datasetId],
  );
  return new Map(rows.map(({ key, position }) => [key, position]));
}

const loadExample = childLoader<Example>(
  ({ datasetId }) => datasetId,
  (database, keys) => {
    const sql = childrenSql(`${SELECT} WHERE dataset_id = parent_id`);
    return selectAs(database, Example, sql, keys);
  },
);

/** An example is seen by whoever sees its dataset. */
export async function linkedExample(context: Context, datasetId: string, position: number): Promise<Example | null> {
  const dataset = await datasetScope.linked(context, datasetId);
  const example = dataset && (await loadExample(context, [datasetId, position]));
  return example && shownExample(context, dataset, example);
}

export async function exampleById(context: Context, id: string): Promise<Example | null> {
  const child = parseChildId(id);
  return child && linkedExample(context, child.parentId, child.position);
}
