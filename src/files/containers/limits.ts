import type { UserError } from '../../platform/errors.ts';
import { badFile } from './bad-file.ts';

export const MIB = 2 ** 20;

/** In characters. */
export const MAX_RECORD = 4 * MIB;
export const MAX_NESTING = 64;
export const MAX_COLUMNS = 2000;
/** What a gzip file may unpack to, in bytes and as a multiple of its own size. */
export const MAX_UNPACKED = 4096 * MIB;
export const MAX_GZIP_RATIO = 500;
/** What may be unpacked at once: a workbook, a Parquet row group, or either of them inside gzip. */
export const MAX_IN_MEMORY = 256 * MIB;

export function recordTooLarge(where: string): UserError {
  return badFile(
    `The record at ${where} is longer than ${MAX_RECORD / MIB} MiB, the limit for one record. ` +
      'Shorten it, or close the quote or bracket that it leaves open.',
  );
}

export function nestedTooDeeply(where: string): UserError {
  return badFile(`The record at ${where} is nested more than ${MAX_NESTING} levels deep. Flatten it.`);
}
