import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { inPieces } from './pieces.ts';
import type { Column, Writer } from './writer.ts';

type SchemaElement = ParquetWriter['schema'][number];

/** A row group is encoded in one go, so its size bounds both the memory and the pause. */
const GROUP_CHARACTERS = 512 * 1024;

/** JSON is stored as plain text, which every reader of Parquet can take. */
const TYPES: Record<Column['type'], Partial<SchemaElement>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  json: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
};

export const parquet: Writer = {
  contentType: 'application/vnd.apache.parquet',

  async *write(columns, batches) {
    const schema: SchemaElement[] = [
      { name: 'root', num_children: columns.length },
      ...columns.map(({ name, type, nullable }): SchemaElement => ({
        name,
        ...TYPES[type],
        repetition_type: nullable ? 'OPTIONAL' : 'REQUIRED',
      })),
    ];
    const bytes = new ByteWriter();
    // Statistics would keep two values of each column of each group in memory until the end.
    const file = new ParquetWriter({ writer: bytes, schema, statistics: false });
    for await (const rows of inPieces(columns, batches, GROUP_CHARACTERS)) {
      const columnData = columns.map(({ name }, index) => ({
        name,
        data: rows.map((cells) => cells[index]),
        offsetIndex: false,
      }));
      await file.write({ columnData, rowGroupSize: rows.length });
      yield drain(bytes);
    }
    await file.finish();
    yield drain(bytes);
  },
};

/** The writer counts file offsets apart from its buffer, which may therefore start again. */
function drain(bytes: ByteWriter): Uint8Array {
  const written = bytes.getBytes().slice();
  bytes.index = 0;
  return written;
}
