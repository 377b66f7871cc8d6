import { setImmediate } from 'node:timers/promises';
import type { Column, Row } from './writer.ts';

/** A value of a JSON column is its JSON text. */
export type Cell = string | number | boolean | null;

/** What a cell costs to write besides its text, in characters. */
const CELL_COST = 16;

/** Regroups rows into pieces of about `characters`, so that neither memory nor pauses depend on the batches. */
export async function* inPieces(
  columns: Column[],
  batches: AsyncIterable<Row[]>,
  characters: number,
): AsyncGenerator<Cell[][]> {
  let piece: Cell[][] = [];
  let size = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      const cells = columns.map((column) => cellOf(row, column));
      piece.push(cells);
      for (const cell of cells) size += CELL_COST + (typeof cell === 'string' ? cell.length : 0);
      if (size < characters) continue;
      yield piece;
      piece = [];
      size = 0;
      await setImmediate();
    }
  }
  if (piece.length > 0) yield piece;
}

/** JSON has no NaN or infinity, so they are null in every format. */
function cellOf(row: Row, { name, type, nullable }: Column): Cell {
  const value = row[name];
  if (value == null || (typeof value === 'number' && !Number.isFinite(value))) {
    if (nullable) return null;
    throw new Error(`A row has no value for the column ${name}, which is not nullable.`);
  }
  if (type === 'json') return JSON.stringify(value);
  if (typeof value === (type === 'text' ? 'string' : type)) return value as Cell;
  throw new Error(`A row has a value of type ${typeof value} for the ${type} column ${name}.`);
}
