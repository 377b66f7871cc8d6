import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { ByteSource } from '../byte-source.ts';
import { badFile, SourceFailure } from './bad-file.ts';
import type { Content } from './container.ts';
import { MAX_IN_MEMORY, MIB, unpackedLimit } from './limits.ts';

const HEAD_BYTES = 16 * 1024;

export async function contentOf(source: ByteSource): Promise<Content> {
  const head = Buffer.from(await source.slice(0, Math.min(source.size, HEAD_BYTES)));
  if (head[0] !== 0x1f || head[1] !== 0x8b) {
    const slice = (start: number, end: number): Promise<Uint8Array> =>
      source
        .slice(start, end)
        .catch((cause: unknown) => Promise.reject(new SourceFailure('The file could not be read.', { cause })));
    return { head, stream: () => source.stream(), seekable: () => Promise.resolve({ size: source.size, slice }) };
  }
  return {
    head: (await gather(gunzip(source), HEAD_BYTES)).subarray(0, HEAD_BYTES),
    stream: () => gunzip(source),
    async seekable() {
      const bytes = await gather(gunzip(source, MAX_IN_MEMORY), Infinity);
      return { size: bytes.length, slice: (start, end) => Promise.resolve(bytes.subarray(start, end)) };
    },
  };
}

async function* gunzip(source: ByteSource, most = Infinity): AsyncGenerator<Uint8Array> {
  const limit = Math.min(most, unpackedLimit(source.size));
  const unpacked = createGunzip({ chunkSize: 64 * 1024 });
  // A failure reaches the loop below through the stream; the callback only says that the source is released.
  const released = new Promise((resolve) => pipeline(source.stream(), unpacked, resolve));
  let size = 0;
  try {
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit) {
        throw badFile(
          `The gzip file unpacks to more than ${Math.floor(limit / MIB)} MiB, the limit for it. ` +
            'Split it, or send it unpacked.',
        );
      }
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw badFile(`The gzip file is damaged or cut short (${message}). Compress or download it again.`);
  } finally {
    await released;
  }
}

async function gather(chunks: AsyncIterable<Uint8Array>, enough: number): Promise<Buffer> {
  const gathered: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    gathered.push(chunk);
    size += chunk.length;
    if (size >= enough) break;
  }
  return Buffer.concat(gathered);
}
