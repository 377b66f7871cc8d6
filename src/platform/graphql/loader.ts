import DataLoader from 'dataloader';
import { In } from 'typeorm';
import type { Queryable } from '../database/database.ts';
import { selectAs } from '../database/rows.ts';
import { groupBy } from '../group-by.ts';
import { isId } from '../ids.ts';
import type { Context } from './context.ts';

export type Load<Key, Value> = (context: Context, key: Key) => Promise<Value>;

/** Defines a per-request DataLoader. Keys that are objects are compared by their JSON. */
export function loader<Key, Value>(
  batch: (context: Context, keys: readonly Key[]) => Promise<Value[]>,
): Load<Key, Value> {
  return (context, key) => {
    let instance = context.loaders.get(batch) as DataLoader<Key, Value, string> | undefined;
    if (!instance) {
      instance = new DataLoader((keys) => batch(context, keys), { cacheKeyFn: (each) => JSON.stringify(each) });
      context.loaders.set(batch, instance);
    }
    return instance.load(key);
  };
}

/** Loads entities by id, whoever may see them. The concept that owns the entity applies its policy on top. */
export function entityLoader<Entity extends { id: string }>(entity: new () => Entity): Load<string, Entity | null> {
  return loader(async ({ database }, ids) => {
    const rows = await database.getRepository<{ id: string }>(entity).findBy({ id: In(ids.filter(isId)) });
    const byId = new Map(rows.map((row) => [row.id, row as Entity]));
    return ids.map((id) => byId.get(id) ?? null);
  });
}

/** For `childLoader`: one index probe for each key, whatever the planner believes about a table that has just grown. */
export function childrenSql(select: string): string {
  return `SELECT found.* FROM unnest($1::text[], $2::integer[]) wanted (parent_id, place), LATERAL (${select} AND position = place LIMIT 1) found`;
}

/** Loads rows that are known by a parent's id and a position. `select` gets the ids and the positions as two arrays. */
export function childLoader<Row extends { position: number }>(
  parentOf: (row: Row) => string,
  select: (database: Queryable, parameters: [string[], number[]]) => Promise<Row[]>,
): Load<[parentId: string, position: number], Row | null> {
  return loader(async ({ database }, keys) => {
    const rows = await select(database, [keys.map((key) => key[0]), keys.map((key) => key[1])]);
    const byKey = new Map(rows.map((row) => [`${parentOf(row)},${row.position}`, row]));
    return keys.map((key) => byKey.get(key.join()) ?? null);
  });
}

/** Which rows of one parent to read: those after a position, so many, and optionally by one more value. */
export type PageKey = [parentId: string, after: number, count: number, filter?: string | null];

/** Loads a page for each of many parents in one statement. `select` reads `page.parent_id`, `after`, `count` and `filter`. */
export function pageLoader<Row extends object>(entity: new () => Row, select: string): Load<PageKey, Row[]> {
  return loader(async ({ database }, keys) => {
    const rows = await selectAs(
      database,
      entity,
      `SELECT page.rank AS "pageRank", found.*
       FROM unnest($1::text[], $2::integer[], $3::integer[], $4::text[]) WITH ORDINALITY page (parent_id, after, count, filter, rank),
         LATERAL (${select} ORDER BY position LIMIT page.count) found
       ORDER BY page.rank, found.position`,
      [0, 1, 2, 3].map((part) => keys.map((key) => key[part] ?? null)),
    );
    const pages = groupBy(rows, (row) => (row as { pageRank: number }).pageRank);
    return keys.map((_, index) => pages.get(index + 1) ?? []);
  });
}
