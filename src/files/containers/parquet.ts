import { type FileMetaData, parquetMetadataAsync, parquetSchema, type RowGroup } from 'hyparquet';
import { badFile, blameFile } from './bad-file.ts';
import type { Container, Seekable } from './container.ts';
import { MAX_COLUMNS, MAX_IN_MEMORY, MIB, tooManyColumns } from './limits.ts';
import { ParquetDecoder, readRange } from './parquet-decoder.ts';
import { type Converter, takeOverColumn } from './parquet-values.ts';
import type { Fields, FileRecord } from './record.ts';

/** Rows are decoded a window at a time, as pandas puts a million of them in one row group. */
const WINDOW = { bytes: MIB, leastRows: 256, mostRows: 10_000 };
/** What a decoded value takes, however well it packs. */
const VALUE_BYTES = 8;

interface Column {
  name: string;
  convert: Converter;
}

export const parquet: Container = {
  recognises: (head) => head.toString('latin1', 0, 4) === 'PAR1',

  async open(content) {
    const file = await content.seekable();
    try {
      const metadata = await parquetMetadataAsync({
        byteLength: file.size,
        slice: (start, end) => readRange(file, start, end),
      });
      metadata.row_groups.forEach(requireReadable);
      const rows = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
      if (rows !== metadata.num_rows) throw new Error('its counts of rows disagree');
      const columns = parquetSchema(metadata).children.map((column) => ({
        name: column.element.name,
        convert: takeOverColumn(column),
      }));
      return { container: 'parquet', records: () => records(file, metadata, columns) };
    } catch (error) {
      throw damaged(error);
    }
  },
};

async function* records(
  file: Seekable,
  { schema, row_groups: groups }: FileMetaData,
  columns: Column[],
): AsyncGenerator<FileRecord> {
  const decoder = new ParquetDecoder(
    file,
    groups.reduce((most, group) => Math.max(most, unpackedBytes(group)), 0),
    schema.slice(1).every((element) => element.repetition_type !== 'REPEATED' && !element.num_children),
  );
  let row = 0;
  try {
    for (const group of groups) {
      const metadata = { version: 2, schema, row_groups: [group], num_rows: group.num_rows, metadata_length: 0 };
      const rows = Number(group.num_rows);
      const fitting = Math.floor((rows * WINDOW.bytes) / Math.max(1, unpackedBytes(group)));
      const window = Math.min(WINDOW.mostRows, Math.max(WINDOW.leastRows, fitting));
      for (let rowStart = 0; rowStart < rows; rowStart += window) {
        const count = Math.min(window, rows - rowStart);
        const values = await decoder.decode({ metadata, rowStart, rowEnd: rowStart + count });
        if (values.some((column) => column.length !== count)) throw new Error('a column has too few values');
        for (let at = 0; at < count; at++) {
          const fields: Fields = {};
          columns.forEach(({ name, convert }, index) => (fields[name] = convert(values[index]?.[at])));
          yield { where: `row ${++row}`, fields };
        }
      }
    }
  } catch (error) {
    throw damaged(error);
  } finally {
    await decoder.close();
  }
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
