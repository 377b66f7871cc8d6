import { type Cell, inPieces } from './pieces.ts';
import type { Writer } from './writer.ts';

const PIECE_CHARACTERS = 128 * 1024;

export const jsonl: Writer = {
  contentType: 'application/x-ndjson',

  async *write(columns, batches) {
    const names = columns.map(({ name }) => JSON.stringify(name));
    const member = (cell: Cell, index: number): string =>
      `${names[index]}:${columns[index]?.type === 'json' ? cell : JSON.stringify(cell)}`;
    for await (const rows of inPieces(columns, batches, PIECE_CHARACTERS)) {
      yield rows.map((cells) => `{${cells.map(member).join(',')}}\n`).join('');
    }
  },
};
