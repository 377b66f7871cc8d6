import { ArgsType, Int, ObjectType } from 'type-graphql';
import type { SelectQueryBuilder } from 'typeorm';
import { UserError } from '../errors.ts';
import { isId } from '../ids.ts';
import { NonNull, Nullable } from './decorators.ts';

const MAX_PAGE_SIZE = 5000;

@ObjectType({ description: 'Where a page ends.' })
class PageInfo {
  @NonNull(() => Boolean, 'Whether more follows.')
  hasNextPage!: boolean;

  @Nullable(() => String, 'Pass this as `after` for the next page. Null on an empty page.')
  endCursor!: string | null;
}

@ArgsType()
export class PageArgs {
  @NonNull(() => Int, `The size of the page, ${MAX_PAGE_SIZE} at most.`, 50)
  first!: number;

  @Nullable(() => String, 'The `endCursor` of the page before.')
  after?: string | null;
}

export interface Connection<T> {
  nodes: T[];
  pageInfo: PageInfo;
}

export function defineConnection<T extends object>(node: new () => T): new () => Connection<T> {
  @ObjectType(`${node.name}Connection`, { description: `A page of ${node.name} objects.` })
  class NodeConnection {
    @NonNull(() => [node], 'The objects on this page.')
    nodes!: T[];

    @NonNull(() => PageInfo, 'How to get the next page.')
    pageInfo!: PageInfo;
  }
  return NodeConnection;
}

/** The value that a list is ordered by, and so the content of its cursors. */
export interface Keyset<T, Key> {
  keyOf(node: T): Key;
  isKey(value: unknown): value is Key;
}

/** Pages through a list by key. `fetch` returns up to `count` nodes that follow the key. */
export async function paginate<T, Key>(
  { first, after }: PageArgs,
  keyset: Keyset<T, Key>,
  fetch: (after: Key | null, count: number) => Promise<T[]> | T[],
): Promise<Connection<T>> {
  if (first < 0 || first > MAX_PAGE_SIZE) {
    throw new UserError('INVALID', `\`first\` must lie between 0 and ${MAX_PAGE_SIZE}. Use \`after\` to read on.`);
  }
  const found = await fetch(after ? readCursor(after, keyset) : null, first + 1);
  const nodes = found.slice(0, first);
  const last = nodes.at(-1);
  const endCursor = last ? Buffer.from(JSON.stringify(keyset.keyOf(last))).toString('base64url') : null;
  return { nodes, pageInfo: { hasNextPage: found.length > first, endCursor } };
}

function readCursor<Key>(cursor: string, keyset: Keyset<never, Key>): Key {
  let key: unknown;
  try {
    key = JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    key = undefined;
  }
  if (keyset.isKey(key)) return key;
  throw new UserError('INVALID', '`after` is not a cursor of this list. Pass the `endCursor` of the page before.');
}

export const byPosition: Keyset<{ position: number }, number> = {
  keyOf: ({ position }) => position,
  isKey: (value): value is number => typeof value === 'number' && value === (value | 0),
};

const byId: Keyset<{ id: string }, string> = {
  keyOf: ({ id }) => id,
  isKey: (value): value is string => typeof value === 'string' && isId(value),
};

export function newestFirst<T extends { id: string }>(
  page: PageArgs,
  query: SelectQueryBuilder<T>,
): Promise<Connection<T>> {
  return paginate<T, string>(page, byId, (after, count) => {
    if (after) query.andWhere(`${query.alias}.id < :after`, { after });
    return query.orderBy(`${query.alias}.id`, 'DESC').limit(count).getMany();
  });
}
