import type { DataSource, EntityManager } from 'typeorm';
import { Slots } from '../slots.ts';
import { POOL_SIZE } from './database.ts';

const slots = new Slots(POOL_SIZE / 4);

/** A long transaction that also reads through other connections. Few run at once, so that they cannot fill the pool. */
export function bulkTransaction<T>(database: DataSource, work: (transaction: EntityManager) => Promise<T>): Promise<T> {
  return slots.run(() => database.transaction(work));
}
