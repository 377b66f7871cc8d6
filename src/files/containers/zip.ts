import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { badFile, blameFile } from './bad-file.ts';
import type { Content, Seekable } from './container.ts';
import { MIB, unpackedLimit } from './limits.ts';

const MAX_ENTRIES = 10_000;
const READ_BYTES = 256 * 1024;

/** Opens a part, unless it unpacks to more than `mostBytes`. */
export type ZipPart = (mostBytes: number) => Pick<Content, 'stream'>;

/** The parts of a zip file by their lower-case paths. Nothing stays open between reads. */
export async function zipParts(file: Seekable): Promise<Map<string, ZipPart>> {
  const parts = new Map<string, ZipPart>();
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new RangeReader(file), file.size, { autoClose: false });
    if (zip.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} parts`);
    for await (const entry of zip.eachEntry())
      parts.set(entry.fileName.toLowerCase(), (mostBytes) => ({ stream: () => unpack(zip, entry, mostBytes) }));
  } catch (error) {
    throw damaged(error);
  }
  return parts;
}

/** yauzl fails a part that grows beyond the size that it declares. */
async function* unpack(zip: yauzl.ZipFile, entry: yauzl.Entry, mostBytes: number): AsyncGenerator<Uint8Array> {
  if (entry.uncompressedSize > Math.min(mostBytes, unpackedLimit(entry.compressedSize))) {
    throw badFile(
      `A part of the workbook unpacks to ${Math.ceil(entry.uncompressedSize / MIB)} MiB, beyond the limit for it. Save the sheet as CSV.`,
    );
  }
  let checksum = 0;
  try {
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('a checksum is wrong');
  } catch (error) {
    throw damaged(error);
  }
}

function damaged(error: unknown): unknown {
  return blameFile(error, (cause) => `The workbook is damaged or cut short (${cause}). Save or download it again.`);
}

class RangeReader extends yauzl.RandomAccessReader {
  constructor(private readonly file: Seekable) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.range(start, Math.min(end, this.file.size)), { objectMode: false });
  }

  private async *range(start: number, end: number): AsyncGenerator<Uint8Array> {
    for (let at = start; at < end; at += READ_BYTES) yield await this.file.slice(at, Math.min(end, at + READ_BYTES));
  }
}
