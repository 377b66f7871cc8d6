import { quote, UserError } from '../../platform/errors.ts';
import type { RecordOptions } from './container.ts';
import { MAX_COLUMNS, tooManyColumns } from './limits.ts';
import { type Fields, type FileRecord, Unreadable, type Value } from './record.ts';

/** A row that is not blank. */
export interface TableRow {
  where: string;
  cells: Value[];
}

export interface Header {
  /** Among the rows that are not blank. */
  index: number;
  /** Up to the last column that has a name; '' for one that has none. */
  names: string[];
  isRecognised: boolean;
}

/** How far down a header is looked for. */
const HEADER_ROWS = 50;

export function isBlank(cell: Value | undefined): boolean {
  return cell == null || (typeof cell === 'string' && cell.trim() === '');
}

/** The rows that may hold the header. A fault that ends them early may only mean that they were split wrongly. */
export async function topRows(
  groups: AsyncIterable<TableRow[]>,
): Promise<{ rows: Value[][]; fault: UserError | null }> {
  const rows: Value[][] = [];
  try {
    for await (const group of groups) {
      rows.push(...group.slice(0, HEADER_ROWS - rows.length).map((row) => row.cells));
      if (rows.length === HEADER_ROWS) break;
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { rows, fault: error };
  }
  return { rows, fault: null };
}

/** The first row that the caller recognises, or else the first of the fullest, so that it can say what is there. */
export function findHeader(rows: Value[][], options: RecordOptions): Header {
  const candidates = rows.map(namesIn);
  const recognised = candidates.findIndex((names) => options.isHeader(names));
  const widths = candidates.map((names) => names.filter((name) => name !== '').length);
  const index = recognised >= 0 ? recognised : widths.indexOf(Math.max(...widths));
  return { index, names: candidates[index] ?? [], isRecognised: recognised >= 0 };
}

function namesIn(cells: Value[]): string[] {
  const names = Array.from(cells, (cell) => (typeof cell === 'string' ? cell.trim() : ''));
  return names.slice(0, names.findLastIndex((name) => name !== '') + 1);
}

/** Columns without a name are left out. `isData` may pass over or refuse a row below the header. */
export async function* tableRecords(
  groups: AsyncIterable<TableRow[]>,
  { index, names }: Header,
  isData: (row: TableRow) => boolean = () => true,
): AsyncGenerator<FileRecord> {
  if (names.length > MAX_COLUMNS) throw tooManyColumns();
  const columns = names
    .map((name, at) => ({ name, at, fault: names.indexOf(name) === names.lastIndexOf(name) ? null : repeated(name) }))
    .filter(({ name }) => name !== '');
  let seen = 0;
  for await (const rows of groups) {
    for (const row of rows) {
      const { where, cells } = row;
      // The header comes again where files were joined, or on each printed page.
      if (seen++ <= index || columns.every(({ name, at }) => isText(cells[at], name))) continue;
      if (!isData(row)) continue;
      const fields: Fields = {};
      for (const { name, at, fault } of columns) fields[name] = fault ?? cells[at] ?? null;
      yield { where, fields };
    }
  }
}

function isText(cell: Value | undefined, text: string): boolean {
  return typeof cell === 'string' && cell.trim() === text;
}

function repeated(name: string): Unreadable {
  return new Unreadable(`could be either of two columns, as the header has ${quote(name)} twice. Rename one.`);
}
