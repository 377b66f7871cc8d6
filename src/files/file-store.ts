import { createHash } from 'node:crypto';
import { IsNull, Not } from 'typeorm';
import { isUniqueViolation } from '../platform/database/database.ts';
import { notFound, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { isId, newId } from '../platform/ids.ts';
import { toStorable } from '../platform/text.ts';
import type { ByteSource } from './byte-source.ts';
import { StoredFile } from './stored-file.ts';

/** Part of the stored format: every chunk but a file's last has this size. */
const CHUNK_BYTES = 2 ** 20;
const MAX_FILE_BYTES = 2 * 2 ** 30;

export function requireFileSize(size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new UserError(
    'TOO_LARGE',
    `A file may have ${MAX_FILE_BYTES / 2 ** 30} GiB. Compress it with gzip, or split it.`,
  );
}

async function* inChunks(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let pending: Uint8Array[] = [];
  let length = 0;
  for await (const piece of bytes) {
    pending.push(piece);
    for (length += piece.length; length >= CHUNK_BYTES; length -= CHUNK_BYTES) {
      const joined = Buffer.concat(pending);
      pending = [joined.subarray(CHUNK_BYTES)];
      yield joined.subarray(0, CHUNK_BYTES);
    }
  }
  if (length > 0) yield Buffer.concat(pending);
}

/** Runs in no transaction, so that a slow sender holds no connection. The file counts once it has its digest. */
export async function storeFile(
  { database, caller: { teamId } }: TeamContext,
  givenName: string,
  bytes: AsyncIterable<Uint8Array>,
): Promise<StoredFile> {
  const files = database.getRepository(StoredFile);
  const id = newId('file');
  const name = toStorable(givenName.slice(-255));
  const hash = createHash('sha256');
  let size = 0;
  let digest = '';
  await files.insert({ id, teamId, name, size, digest: null });
  try {
    for await (const chunk of inChunks(bytes)) {
      requireFileSize(size + chunk.length);
      hash.update(chunk);
      await database.query('INSERT INTO file_chunk VALUES ($1, $2, $3)', [id, size / CHUNK_BYTES, chunk]);
      size += chunk.length;
    }
    digest = hash.digest('hex');
    await files.update(id, { size, digest });
  } catch (error) {
    await files.delete(id);
    if (!isUniqueViolation(error)) throw error;
    await files.update({ teamId, digest }, { name });
  }
  return files.findOneByOrFail({ teamId, digest });
}

/** One of the caller's files, to be read. `field` is the input field that named it. */
export async function openFile({ database, caller }: TeamContext, field: string, id: string): Promise<ByteSource> {
  const file =
    isId(id) && (await database.manager.findOneBy(StoredFile, { id, teamId: caller.teamId, digest: Not(IsNull()) }));
  if (!file) throw notFound(field, 'file', id);

  async function* read(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end;) {
      const [{ bytes }] = await database.query<[{ bytes: string }]>(
        // In base64, because the driver reads bytes as hex, which is half as long again and slower to decode.
        `SELECT encode(substr(bytes, $3, $4), 'base64') AS bytes FROM file_chunk WHERE file_id = $1 AND position = $2`,
        [id, Math.floor(at / CHUNK_BYTES), (at % CHUNK_BYTES) + 1, Math.min(end - at, CHUNK_BYTES)],
      );
      const piece = Buffer.from(bytes, 'base64');
      at += piece.length;
      yield piece;
    }
  }

  return {
    name: file.name,
    size: file.size,
    stream: () => read(0, file.size),
    async slice(start, end) {
      const pieces: Buffer[] = [];
      for await (const piece of read(Math.max(start, 0), Math.min(end, file.size))) pieces.push(piece);
      return Buffer.concat(pieces);
    },
  };
}
