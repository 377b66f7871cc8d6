import { setImmediate } from 'node:timers/promises';
import { badFile } from './bad-file.ts';
import { MAX_NESTING, MAX_RECORD, MIB, nestedTooDeeply, recordTooLarge } from './limits.ts';
import type { FileRecord, Value } from './record.ts';

const BATCH_RECORDS = 1000;
const BATCH_CHARACTERS = MIB;

/** Cuts by content alone, so that equal records make equal batches in every container. */
export async function* inBatches(records: AsyncIterable<FileRecord>): AsyncGenerator<FileRecord[]> {
  let batch: FileRecord[] = [];
  let characters = 0;
  let isEmpty = true;
  for await (const record of records) {
    const size = sizeOf(record.fields, record.where, 0);
    if (size > MAX_RECORD) throw recordTooLarge(record.where);
    isEmpty = false;
    characters += size;
    if (batch.push(record) < BATCH_RECORDS && characters < BATCH_CHARACTERS) continue;
    yield batch;
    batch = [];
    characters = 0;
    await setImmediate();
  }
  if (isEmpty) throw badFile('The file holds no records. Add at least one, below the header if it has one.');
  if (batch.length > 0) yield batch;
}

function sizeOf(value: Value, where: string, depth: number): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 1;
  if (depth >= MAX_NESTING) throw nestedTooDeeply(where);
  let size = 1;
  for (const part of Object.values(value) as Value[]) size += sizeOf(part, where, depth + 1);
  return size;
}
