import type { Stratum } from './strata.ts';

/** The examples of a dataset that have the same numbers in every class. */
export interface Cell {
  /** The index of one of them. */
  example: number;
  count: number;
}

/** Sorted by their numbers, so that the order of the examples cannot matter. Null if there are more than `limit`. */
export function groupIntoCells(classes: Stratum[], limit: number): Cell[] | null {
  const columns = classes.flatMap(({ numerators, denominators }) => [denominators, numerators]);
  const order = (a: number, b: number): number => {
    for (const column of columns) if (column[a] !== column[b]) return column[a]! - column[b]!;
    return 0;
  };
  const cells: Cell[] = [];
  for (let example = 0; example < columns[0]!.length; example++) {
    if (classes.every(({ denominators }) => denominators[example] === 0)) continue;
    let low = 0;
    for (let high = cells.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (order(cells[middle]!.example, example) < 0) low = middle + 1;
      else high = middle;
    }
    const cell = cells[low];
    if (cell && order(cell.example, example) === 0) cell.count++;
    else if (cells.length === limit) return null;
    else cells.splice(low, 0, { example, count: 1 });
  }
  return cells;
}
