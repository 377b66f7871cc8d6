import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Seekable } from './container.ts';
import { MAX_IN_MEMORY, MIB } from './limits.ts';
import { type FromWorker, serveWindows, type ToWorker, type WindowRequest } from './parquet-worker.ts';

const PROGRAM = `
  const { parentPort, workerData } = require('node:worker_threads');
  process.on('unhandledRejection', (error) => { throw error; });
  Promise.all(workerData.modules.map((url) => import(url)))
    .then((modules) => (${String(serveWindows)})(parentPort, workerData, ...modules));`;

/** Decodes in a thread with limits on time and memory: one damaged byte can send hyparquet into an endless loop. */
export class ParquetDecoder {
  private readonly worker: Worker;
  private readonly messages: AsyncIterator<FromWorker[]>;
  private readonly patienceMs: number;

  constructor(
    private readonly file: Seekable,
    groupBytes: number,
    isFlat: boolean,
  ) {
    const modules = [import.meta.resolve('hyparquet'), import.meta.resolve('hyparquet-compressors'), 'node:zlib'];
    const groupMib = groupBytes / MIB;
    this.patienceMs = 10_000 + 200 * groupMib;
    this.worker = new Worker(PROGRAM, {
      eval: true,
      execArgv: [],
      workerData: { modules, fileSize: file.size, mostBytes: MAX_IN_MEMORY },
      // The lower the limit, the sooner garbage is collected. Only nested columns are held decoded.
      resourceLimits: { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 128 + (isFlat ? 3 : 16) * groupMib },
    });
    this.messages = on(this.worker, 'message');
    // An error after the last request must not go unheard, which would end the process.
    this.worker.on('error', () => {});
  }

  /** The values of each column. */
  async decode(request: WindowRequest): Promise<ArrayLike<unknown>[]> {
    this.worker.postMessage(request satisfies ToWorker);
    for (;;) {
      const message = await this.nextMessage();
      if ('columns' in message) return message.columns;
      const bytes = await readRange(this.file, message.start, message.end);
      this.worker.postMessage({ range: message.range, bytes } satisfies ToWorker, [bytes]);
    }
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private nextMessage(): Promise<FromWorker> {
    let timer: NodeJS.Timeout;
    return new Promise<FromWorker>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('its data does not end')), this.patienceMs);
      this.messages.next().then(({ value }) => resolve((value as [FromWorker])[0]), reject);
    }).finally(() => clearTimeout(timer));
  }
}

export async function readRange(file: Seekable, start: number, end = file.size): Promise<ArrayBuffer> {
  if (!(start >= 0 && end <= file.size && end - start <= MAX_IN_MEMORY)) throw new Error('it points outside itself');
  const bytes = new Uint8Array(end - start);
  for (let at = start; at < end; at += MIB) bytes.set(await file.slice(at, Math.min(end, at + MIB)), at - start);
  return bytes.buffer;
}
