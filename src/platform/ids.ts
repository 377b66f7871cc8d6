import { monotonicFactory } from 'ulid';

const nextUlid = monotonicFactory();
const ID = /^([a-z]+)_[0-9a-z]{26}$/;

/** An id names its type in a prefix and sorts by age, so it serves as the key, the global id and the cursor. */
export function newId(prefix: string): string {
  return `${prefix}_${nextUlid().toLowerCase()}`;
}

export function isId(text: string): boolean {
  return ID.test(text);
}

/** The id of a row that is known by its parent and position, such as an example in a dataset. */
export function childId(prefix: string, parentId: string, position: number): string {
  return `${prefix}_${parentId}_${position}`;
}

export function parseChildId(id: string): { parentId: string; position: number } | null {
  const [, parentId, position] = /^[a-z]+_(.+)_(0|[1-9]\d{0,8})$/.exec(id) ?? [];
  return parentId && isId(parentId) ? { parentId, position: Number(position) } : null;
}
