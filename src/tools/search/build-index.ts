import { setImmediate as nextTurn } from 'node:timers/promises';
import type { DataSource, EntityManager } from 'typeorm';
import type { Passage } from '../../../evaluators/example.ts';
import { allExamples } from '../../datasets/example-store.ts';
import { bulkTransaction } from '../../platform/database/bulk.ts';
import { copyInto, type CopyRow } from '../../platform/database/copy.ts';
import { lock, type Queryable } from '../../platform/database/database.ts';
import { Slots } from '../../platform/slots.ts';
import { Segment } from './segment.ts';
import { passageTerms } from './terms.ts';

/** Raise it, and SEARCH_VERSION, when terms or segments change. Indexes are then built anew as they are needed. */
const INDEX_VERSION = 1;

const TURN_MS = 10;
const BYTES_PER_WRITE = 2 ** 16;

/** Those who wait for a build do so here, and hold no connection meanwhile. */
const builds = new Slots(1);

/** The id of a dataset's index. It is built in one transaction, by the first worker to find it missing. */
export async function ensureIndex(database: DataSource, datasetId: string, signal: AbortSignal): Promise<number> {
  const findOrBuild = async (transaction: EntityManager): Promise<number> => {
    await lock(transaction, `passage index of ${datasetId}`);
    return (await findIndex(transaction, datasetId)) ?? build(database, transaction, datasetId, signal);
  };
  return (await findIndex(database, datasetId)) ?? builds.run(() => bulkTransaction(database, findOrBuild), signal);
}

async function findIndex(database: Queryable, datasetId: string): Promise<number | undefined> {
  const sql = 'SELECT id FROM passage_index WHERE dataset_id = $1 AND version = $2';
  return (await database.query<{ id: number }[]>(sql, [datasetId, INDEX_VERSION]))[0]?.id;
}

async function build(
  database: DataSource,
  transaction: EntityManager,
  datasetId: string,
  signal: AbortSignal,
): Promise<number> {
  const [{ id }] = await transaction.query<[{ id: number }]>(
    'INSERT INTO passage_index (dataset_id, version) VALUES ($1, $2) RETURNING id',
    [datasetId, INDEX_VERSION],
  );
  let segment = new Segment(0);
  let turnEnds = 0;
  for await (const examples of allExamples(database, datasetId)) {
    for (const { position, content } of examples) {
      if (segment.isFull) {
        await store(transaction, id, segment);
        segment = new Segment(position);
      }
      segment.add(passageTerms(content as unknown as Passage));
      if (performance.now() < turnEnds) continue;
      await nextTurn(undefined, { signal });
      turnEnds = performance.now() + TURN_MS;
    }
  }
  await store(transaction, id, segment);
  return id;
}

async function store(transaction: EntityManager, id: number, segment: Segment): Promise<void> {
  await transaction.query('INSERT INTO passage_segment (index_id, start, lengths) VALUES ($1, $2, $3)', [
    id,
    segment.start,
    segment.lengths(),
  ]);
  await copyInto(transaction, 'passage_bucket (index_id, start, bucket, entries)', rowsOf(id, segment));
}

async function* rowsOf(id: number, segment: Segment): AsyncGenerator<CopyRow[]> {
  let rows: CopyRow[] = [];
  let bytes = 0;
  for (const { bucket, entries } of segment.buckets()) {
    rows.push([id, segment.start, bucket, `\\x${entries.toString('hex')}`]);
    bytes += entries.length;
    if (bytes < BYTES_PER_WRITE) continue;
    yield rows;
    [rows, bytes] = [[], 0];
    await nextTurn();
  }
  if (rows.length > 0) yield rows;
}
