import type { Queryable } from './database.ts';

/** Runs SQL whose columns are named as the entity's properties. It is several times faster than TypeORM's hydration. */
export async function selectAs<T extends object>(
  database: Queryable,
  entity: new () => T,
  sql: string,
  parameters: unknown[],
): Promise<T[]> {
  const rows = await database.query<object[]>(sql, parameters);
  return rows.map((row) => Object.assign(new entity(), row));
}

/** Reads a long list in batches, each continuing after the last position of the one before. */
export async function* inBatches<T extends { position: number }>(
  read: (after: number) => Promise<T[]>,
): AsyncGenerator<T[]> {
  for (let batch = await read(-1); batch.length > 0; batch = await read(batch.at(-1)!.position)) yield batch;
}
