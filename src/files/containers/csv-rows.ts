import { type Options, Parser } from 'csv-parse';
import type { UserError } from '../../platform/errors.ts';
import { badFile } from './bad-file.ts';
import type { Content } from './container.ts';
import { MAX_RECORD, recordTooLarge } from './limits.ts';
import { isBlank, type TableRow } from './table.ts';
import { countLineFeeds, textOf } from './text.ts';

const CSV_RULES: Options = { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };
/** For text typed by hand, with a quote inside a bare cell (`a 5" nail`) or spaces around a quoted one. */
const LENIENT_RULES: Options = { ...CSV_RULES, relax_quotes: true, trim: true };

const MANY_UNEVEN_ROWS = 200;

/** Reads by the standard rules and, from the first row that breaks them, by the lenient ones. */
export async function* csvRows(content: Content, delimiter: string): AsyncGenerator<TableRow[]> {
  const strictLine = yield* rowsFrom(1, content, { ...CSV_RULES, delimiter });
  if (strictLine === null) return;
  const lenientLine = yield* rowsFrom(strictLine, content, { ...LENIENT_RULES, delimiter });
  if (lenientLine !== null) throw strayQuote(lenientLine);
}

/** Returns the line of the first row whose quotes break the rules, or null at the end of the file. */
async function* rowsFrom(
  firstLine: number,
  content: Content,
  rules: Options,
): AsyncGenerator<TableRow[], number | null> {
  const parser = new RowParser(rules);
  let line = 1;
  let rowLength = 0;
  for await (const text of thenNull(textOf(content))) {
    const { parsed, isBroken } = await parser.feed(text);
    const rows: TableRow[] = [];
    // The lenient rules keep the opening quote of a cell that never closed, and such a cell swallows later rows.
    let isUnclosed = false;
    for (const cells of parsed) {
      if (line >= firstLine && !cells.every(isBlank)) {
        isUnclosed = rules.relax_quotes === true && cells.some((cell) => cell.startsWith('"'));
        if (isUnclosed) break;
        rows.push({ where: `line ${line}`, cells: cells.map(withoutTextFormula) });
      }
      line += cells.reduce((count, cell) => count + countLineFeeds(cell), 1);
    }
    yield rows;
    if (isBroken || isUnclosed) return line;
    rowLength = parsed.length > 0 ? 0 : rowLength + (text?.length ?? 0);
    if (rowLength > MAX_RECORD) throw recordTooLarge(`line ${line}`);
  }
  return null;
}

async function* thenNull(pieces: AsyncIterable<string>): AsyncGenerator<string | null> {
  yield* pieces;
  yield null;
}

/** Keeps its rows out of the stream's buffer, which drops them when a later one is broken. */
class RowParser extends Parser {
  private readonly parsed: string[][] = [];
  private expectsAnyLength = false;

  constructor(rules: Options) {
    super(rules);
    // `feed` reports it.
    this.on('error', () => {});
  }

  override push(cells: string[] | null): boolean {
    if (cells) this.parsed.push(cells);
    if (this.info.invalid_field_length === MANY_UNEVEN_ROWS && !this.expectsAnyLength) this.expectAnyLength();
    return true;
  }

  /**
   * csv-parse builds an error, only to drop it, for each row of another length than the first. Below a title that is
   * every row, at a tenth of the speed. This costs half the speed, so it waits until it is needed.
   */
  private expectAnyLength(): void {
    this.expectsAnyLength = true;
    const { state } = this as unknown as { state: { record: unknown[] } };
    Object.defineProperty(state, 'expectedRecordLength', { get: () => state.record.length, set: () => {} });
  }

  /** Null ends the text. */
  async feed(text: string | null): Promise<{ parsed: string[][]; isBroken: boolean }> {
    const error = await new Promise((resolve) => (text === null ? this.end(resolve) : this.write(text, resolve)));
    return { parsed: this.parsed.splice(0), isBroken: Boolean(error) };
  }
}

/** `="007"` is how some programs keep a spreadsheet from making a number of text. */
function withoutTextFormula(cell: string): string {
  return cell.startsWith('="') ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
}

function strayQuote(line: number): UserError {
  return badFile(
    `A cell in the row on line ${line} starts with a quote but does not end with one. ` +
      'Put the whole cell in quotes and double each quote inside it.',
  );
}
