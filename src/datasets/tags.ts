import type { Queryable } from '../platform/database/database.ts';
import { loader } from '../platform/graphql/loader.ts';
import { toStorable } from '../platform/text.ts';
import type { TagCount } from './dataset.ts';

/** A tag with more values than this is an id, and slices nothing. The most frequent are kept. */
const MAX_VALUES = 1000;

export function countTags(database: Queryable, datasetId: string): Promise<TagCount[]> {
  return database.query(
    `SELECT name, value, count FROM (
       SELECT tag.key AS name, tag.value, sum(alike)::integer AS count,
         row_number() OVER (PARTITION BY tag.key ORDER BY sum(alike) DESC, tag.value) AS rank
       FROM (SELECT tag_values, count(*) AS alike FROM example WHERE dataset_id = $1 GROUP BY 1) sets, jsonb_each_text(tag_values) tag
       GROUP BY 1, 2
     ) counted WHERE rank <= ${MAX_VALUES} ORDER BY name, rank`,
    [datasetId],
  );
}

/** For a dataset that the caller is known to see. */
export const uncheckedTagCounts = loader<string, TagCount[]>(async ({ database }, ids) => {
  const sql = 'SELECT (SELECT tag_counts AS counts FROM dataset WHERE id = wanted) FROM unnest($1::text[]) wanted';
  return (await database.query<{ counts: TagCount[] }[]>(sql, [ids])).map(({ counts }) => counts);
});

/** For each value of the tag, or for the one given, the ascending positions of the examples that have it. */
export async function positionsByTag(
  database: Queryable,
  datasetId: string,
  name: string,
  value: string | null = null,
): Promise<{ value: string; positions: number[] }[]> {
  return database.query(
    `SELECT tag_values ->> $2 AS value, json_agg(position ORDER BY position) AS positions FROM example
     WHERE dataset_id = $1 AND tag_values ->> $2 = coalesce($3, tag_values ->> $2)
     GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ${MAX_VALUES}`,
    [datasetId, toStorable(name), value && toStorable(value)],
  );
}
