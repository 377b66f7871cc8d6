import type { MessagePort } from 'node:worker_threads';
import type * as Zlib from 'node:zlib';
import type * as Hyparquet from 'hyparquet';
import type * as Codecs from 'hyparquet-compressors';

/** Rows of a file that is described as having one row group. Row 0 starts a new group. */
export interface WindowRequest {
  metadata: Hyparquet.FileMetaData;
  rowStart: number;
  rowEnd: number;
}

export type ToWorker = WindowRequest | { range: string; bytes: ArrayBuffer };
export type FromWorker = { columns: ArrayLike<unknown>[] } | { range: string; start: number; end: number };

/**
 * The decoding thread's whole program. It is started from its own source text, so that it needs no compiled file,
 * and may therefore use nothing from outside but its arguments. Any failure ends the thread.
 */
/* istanbul ignore next */
export function serveWindows(
  port: MessagePort,
  { fileSize, mostBytes }: { fileSize: number; mostBytes: number },
  hyparquet: typeof Hyparquet,
  codecs: typeof Codecs,
  zlib: typeof Zlib,
): void {
  const bounded = (length: number): number => {
    if (length > mostBytes) throw new Error('a page is larger than its row group');
    return length;
  };
  const compressors: Hyparquet.Compressors = {
    ...codecs.compressors,
    GZIP: (packed, length) => zlib.gunzipSync(packed, { maxOutputLength: bounded(length) + 1 }),
    BROTLI: (packed, length) => zlib.brotliDecompressSync(packed, { maxOutputLength: bounded(length) + 1 }),
    ZSTD: (packed, length) => codecs.decompressZstd(packed, new Uint8Array(bounded(length))),
  };

  // hyparquet's own parsers pass over broken text and round the numbers in JSON.
  const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const stringFromBytes = (bytes?: Uint8Array): unknown => {
    try {
      return bytes && utf8.decode(bytes);
    } catch {
      return bytes?.slice();
    }
  };
  // No other value is a Map, so that marks the text of a JSON column.
  const parsers = {
    stringFromBytes,
    jsonFromBytes: (bytes?: Uint8Array) => bytes && new Map([['json', stringFromBytes(bytes)]]),
  };

  // Every window of a group asks for the same column chunks.
  const chunks = new Map<string, Promise<ArrayBuffer>>();
  const awaited = new Map<string, (bytes: ArrayBuffer) => void>();
  const slice = (start: number, end = fileSize): Promise<ArrayBuffer> => {
    const range = `${start}-${end}`;
    const chunk =
      chunks.get(range) ??
      new Promise<ArrayBuffer>((resolve) => {
        awaited.set(range, resolve);
        port.postMessage({ range, start, end } satisfies FromWorker);
      });
    chunks.set(range, chunk);
    return chunk;
  };

  let scan: Awaited<ReturnType<typeof hyparquet.parquetScan>>;
  const decode = async ({ metadata, rowStart, rowEnd }: WindowRequest): Promise<void> => {
    if (rowStart === 0) {
      chunks.clear();
      awaited.clear();
      const file = { byteLength: fileSize, slice };
      scan = await hyparquet.parquetScan({ file, metadata, compressors, parsers, useOffsetIndex: false });
    }
    const columns: ArrayLike<unknown>[] = [];
    for (const { element, children } of hyparquet.parquetSchema(metadata).children) {
      const column = element.name;
      // hyparquet cannot skip the pages of a nested column; read whole, it is kept for the later windows.
      const isNested = children.length > 0 || element.repetition_type === 'REPEATED';
      if (isNested && rowStart === 0) await scan.readColumn({ column, rowStart, rowEnd: Number(metadata.num_rows) });
      // A view of a typed array would take all of that array with it to the other thread.
      columns.push((await scan.readColumn({ column, rowStart, rowEnd })).slice());
    }
    port.postMessage({ columns } satisfies FromWorker);
  };

  port.on('message', (message: ToWorker) => {
    if ('range' in message) awaited.get(message.range)?.(message.bytes);
    else void decode(message);
  });
}
