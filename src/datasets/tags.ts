import { Int, ObjectType } from 'type-graphql';
import type { Queryable } from '../platform/database/database.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import { loader } from '../platform/graphql/loader.ts';
import { toStorable } from '../platform/text.ts';

/** A tag with more values than this is an id, and slices nothing. The most frequent are kept. */
const MAX_VALUES = 1000;

@ObjectType({ description: 'One value of one tag, and how many examples have it.' })
export class TagCount {
  @NonNull(() => String, "The tag's name.")
  name!: string;

  @NonNull(() => String, 'The value.')
  value!: string;

  @NonNull(() => Int, 'The examples that have it.')
  count!: number;
}

/** For a dataset that the caller is known to see. */
export const uncheckedTagCounts = loader<string, TagCount[]>(async ({ database }, datasetIds) => {
  const rows = await database.query<(TagCount & { datasetId: string })[]>(
    `SELECT "datasetId", name, value, count FROM (
       SELECT dataset_id AS "datasetId", tag.key AS name, tag.value, count(*),
         row_number() OVER (PARTITION BY dataset_id, tag.key ORDER BY count(*) DESC, tag.value) AS rank
       FROM example, jsonb_each_text(tag_values) tag WHERE dataset_id = ANY ($1) GROUP BY 1, 2, 3
     ) counted WHERE rank <= ${MAX_VALUES} ORDER BY name, rank`,
    [datasetIds],
  );
  return datasetIds.map((id) => rows.filter(({ datasetId }) => datasetId === id));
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
