import { setImmediate } from 'node:timers/promises';
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type RowGroup,
} from 'hyparquet';
import { badFile, blameFile } from './bad-file.ts';
import type { Container, Seekable } from './container.ts';
import { MAX_COLUMNS, MAX_IN_MEMORY, MIB, tooManyColumns } from './limits.ts';
import { codecs } from './parquet-codecs.ts';
import { type Converter, parsers, takeOverColumn } from './parquet-values.ts';
import type { Fields, FileRecord } from './record.ts';

/** Rows are decoded a window at a time, as pandas puts a million of them in one row group. */
const WINDOW = { bytes: 2 * MIB, leastRows: 1024, mostRows: 20_000 };
/** What a decoded value takes, however well it packs. */
const VALUE_BYTES = 8;

interface Column {
  name: string;
  isNested: boolean;
  convert: Converter;
}

export const parquet: Container = {
  recognises: (head) => head.toString('latin1', 0, 4) === 'PAR1',

  async open(content) {
    const file = await content.seekable();
    try {
      const metadata = await parquetMetadataAsync(bufferOf(file));
      metadata.row_groups.forEach(requireReadable);
      const columns = parquetSchema(metadata).children.map((column) => ({
        name: column.element.name,
        isNested: column.children.length > 0 || column.element.repetition_type === 'REPEATED',
        convert: takeOverColumn(column),
      }));
      return { container: 'parquet', records: () => records(file, metadata, columns) };
    } catch (error) {
      throw damaged(error);
    }
  },
};

async function* records(file: Seekable, metadata: FileMetaData, columns: Column[]): AsyncGenerator<FileRecord> {
  let row = 0;
  try {
    for (const group of metadata.row_groups) {
      const rows = Number(group.num_rows);
      const scan = await parquetScan({
        file: bufferOf(file),
        metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
        compressors: codecs,
        parsers,
        useOffsetIndex: false,
      });
      const fitting = Math.floor((rows * WINDOW.bytes) / Math.max(1, unpackedBytes(group)));
      const window = Math.min(WINDOW.mostRows, Math.max(WINDOW.leastRows, fitting));
      for (let rowStart = 0; rowStart < rows; rowStart += window) {
        const rowEnd = Math.min(rows, rowStart + window);
        const values: ArrayLike<unknown>[] = [];
        for (const { name: column, isNested } of columns) {
          // hyparquet cannot skip the pages of a nested column; read whole, it is kept for the later windows.
          if (isNested && rowStart === 0) await scan.readColumn({ column, rowStart, rowEnd: rows });
          const read = await scan.readColumn({ column, rowStart, rowEnd });
          if (read.length !== rowEnd - rowStart) throw new Error('a column has too few values');
          values.push(read);
          await setImmediate();
        }
        for (let at = 0; at < rowEnd - rowStart; at++) {
          const fields: Fields = {};
          columns.forEach(({ name, convert }, index) => (fields[name] = convert(values[index]?.[at])));
          yield { where: `row ${++row}`, fields };
        }
      }
    }
  } catch (error) {
    throw damaged(error);
  }
}

/** Keeps what it has read, since every window asks for the same column chunks. */
function bufferOf(file: Seekable): AsyncBuffer {
  const ranges = new Map<string, Promise<ArrayBuffer>>();
  const read = async (start: number, end: number): Promise<ArrayBuffer> => {
    if (start < 0 || end > file.size || end - start > MAX_IN_MEMORY) throw new Error('it points outside itself');
    const bytes = new Uint8Array(end - start);
    for (let at = start; at < end; at += MIB) bytes.set(await file.slice(at, Math.min(end, at + MIB)), at - start);
    return bytes.buffer;
  };
  return {
    byteLength: file.size,
    slice(start, end = file.size) {
      const range = ranges.get(`${start}-${end}`) ?? read(start, end);
      ranges.set(`${start}-${end}`, range);
      return range;
    },
  };
}

function unpackedBytes({ columns }: RowGroup): number {
  return columns.reduce(
    (sum, { meta_data: chunk }) =>
      sum + Math.max(Number(chunk?.total_uncompressed_size), VALUE_BYTES * Number(chunk?.num_values)),
    0,
  );
}

function requireReadable(group: RowGroup, index: number): void {
  if (group.columns.length > MAX_COLUMNS) throw tooManyColumns();
  if (unpackedBytes(group) <= MAX_IN_MEMORY) return;
  throw badFile(
    `Row group ${index + 1} of the Parquet file unpacks to more than ${MAX_IN_MEMORY / MIB} MiB. ` +
      'Write it with smaller row groups, as with row_group_size=10000 in pandas.',
  );
}

function damaged(error: unknown): unknown {
  return blameFile(
    error,
    (cause) => `The Parquet file is damaged or cut short (${cause}). Write or download it again.`,
  );
}
