import { stringify } from 'csv-stringify/sync';
import { guardCell } from './formula-guard.ts';
import { type Cell, inPieces } from './pieces.ts';
import type { Writer } from './writer.ts';

const PIECE_CHARACTERS = 128 * 1024;

export const csv: Writer = {
  contentType: 'text/csv; charset=utf-8',

  async *write(columns, batches) {
    // Without the byte-order mark Excel does not read the file as UTF-8.
    yield `\uFEFF${lines([columns.map(({ name }) => name)])}`;
    for await (const rows of inPieces(columns, batches, PIECE_CHARACTERS)) yield lines(rows);
  },
};

function lines(rows: Cell[][]): string {
  return stringify(rows, {
    record_delimiter: '\r\n',
    // Besides commas: other readers also end a cell at these, or trim it.
    quoted_match: /[\r\n;\t]|^\s|\s$/,
    cast: { string: guardCell, boolean: String },
  });
}
