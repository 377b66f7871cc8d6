import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { compressors, decompressZstd } from 'hyparquet-compressors';
import { MAX_IN_MEMORY } from './limits.ts';

type Codec = (packed: Uint8Array, length: number) => Uint8Array;

/** Each stops at the length that the page declares. */
const bounded: Record<string, Codec> = {
  ...compressors,
  GZIP: (packed, length) => gunzipSync(packed, { maxOutputLength: Math.max(1, length) }),
  BROTLI: (packed, length) => brotliDecompressSync(packed, { maxOutputLength: Math.max(1, length) }),
  ZSTD: (packed, length) => decompressZstd(packed, new Uint8Array(length)),
};

export const codecs: Compressors = Object.fromEntries(
  Object.entries(bounded).map(([name, unpack]): [string, Codec] => [
    name,
    (packed, length) => {
      if (length > MAX_IN_MEMORY) throw new Error('a page is larger than its row group');
      return unpack(packed, length);
    },
  ]),
);
