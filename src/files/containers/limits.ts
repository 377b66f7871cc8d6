import type { UserError } from '../../platform/errors.ts';
import { badFile } from './bad-file.ts';

export const MIB = 2 ** 20;

/** In characters. */
export const MAX_RECORD = 4 * MIB;
export const MAX_NESTING = 64;
export const MAX_COLUMNS = 2000;
/** In bytes: a Parquet row group, a workbook's table of texts, or either format inside gzip. */
export const MAX_IN_MEMORY = 256 * MIB;

/** What compressed bytes may unpack to. Small repetitive files pack very well, so they are not held to the ratio. */
export function unpackedLimit(packedBytes: number): number {
  return Math.min(4096 * MIB, Math.max(32 * MIB, 500 * packedBytes));
}

export function recordTooLarge(where: string): UserError {
  return badFile(
    `The record at ${where} is longer than ${MAX_RECORD / MIB} MiB, the limit for one record. ` +
      'Shorten it, or close the quote or bracket that it leaves open.',
  );
}

export function nestedTooDeeply(where: string): UserError {
  return badFile(`The record at ${where} is nested more than ${MAX_NESTING} levels deep. Flatten it.`);
}

export function tooManyColumns(): UserError {
  return badFile(`The table has more than ${MAX_COLUMNS} columns. Remove the unused ones.`);
}
