import { readFileSync } from 'node:fs';
import type { BadRecord, ExampleDraft } from '../../../src/datasets/example-draft.ts';
import { readExamples, type ReadOptions } from '../../../src/datasets/shapes/read-examples.ts';
import type { ByteSource } from '../../../src/files/byte-source.ts';
import type { FileRecord } from '../../../src/files/containers/record.ts';
import { openRecords } from '../../../src/files/containers/registry.ts';
import type { Column, Row, Writer } from '../../../src/files/writers/writer.ts';

export type File = string | Uint8Array;

/** Its name says nothing of its format. `open` counts the streams that have not been ended. */
export function sourceOf(file: File, chunkSizes = [65_536]): ByteSource & { open: number } {
  const bytes = Buffer.from(file);
  return {
    name: 'upload',
    size: bytes.length,
    open: 0,
    async *stream() {
      this.open++;
      try {
        for (let at = 0, turn = 0; at < bytes.length; turn++) {
          yield bytes.subarray(at, (at += chunkSizes[turn % chunkSizes.length]!));
        }
      } finally {
        this.open--;
      }
    },
    slice: (start, end) => Promise.resolve(bytes.subarray(start, end)),
  };
}

export function fixture(name: string): Buffer {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url));
}

export function jsonLines(...records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export async function flattened<T>(batches: AsyncIterable<T[]>): Promise<T[]> {
  const all: T[] = [];
  for await (const batch of batches) all.push(...batch);
  return all;
}

/** Records of a kind that is no question: they have a `name`. */
export async function recordsOf(file: File, sheet?: string, chunkSizes?: number[]): Promise<FileRecord[]> {
  const { batches } = await openRecords(sourceOf(file, chunkSizes), {
    isHeader: (names) => names.includes('name'),
    sheet,
  });
  return flattened(batches);
}

export async function draftsOf(file: File, options: ReadOptions = {}): Promise<(ExampleDraft | BadRecord)[]> {
  return flattened((await readExamples(sourceOf(file), options)).batches);
}

/** What the service digests. A bad record fails the test. */
export async function examplesOf(file: File, options: ReadOptions = {}): Promise<Omit<ExampleDraft, 'where'>[]> {
  return (await draftsOf(file, options)).map((draft) => {
    if ('problem' in draft) throw new Error(`${draft.where}: ${draft.problem}`);
    return { key: draft.key, content: draft.content, tags: draft.tags };
  });
}

/** Each record's references, joined by `|`, or its problem. */
export async function answersOf(file: File, options: ReadOptions = {}): Promise<string[]> {
  return (await draftsOf(file, options)).map((draft) =>
    'problem' in draft ? `${draft.where}: ${draft.problem}` : draft.content.references.join('|'),
  );
}

export async function written(writer: Writer, columns: Column[], ...batches: Row[][]): Promise<Buffer> {
  async function* stream() {
    yield* batches;
  }
  const chunks: Buffer[] = [];
  for await (const chunk of writer.write(columns, stream())) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}
