import { badFile } from './bad-file.ts';
import { MAX_COLUMNS } from './limits.ts';
import { Unreadable, type Value } from './record.ts';
import { isBlank, type TableRow } from './table.ts';
import { TextRuns } from './xlsx-text.ts';
import type { Sheet, Workbook } from './xlsx-workbook.ts';
import { readXml } from './xml-events.ts';

/** A spreadsheet keeps this many digits of a number. */
const DIGITS = 15;
const AS_TEXT = 'Format the column as text and enter the value again.';

export function sheetRows(workbook: Workbook, sheet: Sheet): AsyncGenerator<TableRow[]> {
  const runs = new TextRuns();
  let row = 0;
  let column = -1;
  let cells: Value[] = [];
  let cell: Record<string, string> = {};
  let isFormula = false;
  return readXml<TableRow>(sheet.content, (emit) => ({
    open(name, attributes) {
      runs.open(name);
      isFormula ||= name === 'f';
      if (name === 'row') {
        row = Number(attributes.r ?? row + 1);
        column = -1;
        cells = [];
      } else if (name === 'c') {
        cell = attributes;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
        isFormula = false;
      }
    },
    text: (text) => runs.text(text),
    close(name) {
      runs.close(name);
      if (name === 'row' && !cells.every(isBlank)) emit({ where: `row ${row}`, cells });
      if (name !== 'c') return;
      const value = valueOf(runs.take(), cell, isFormula, workbook);
      // One column past the limit is kept, by which a table that is too wide is noticed.
      if (value !== null) cells[Math.min(column, MAX_COLUMNS)] = value;
    },
  }));
}

/** `A1` is in column 0. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charAt(at) >= 'A'; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return column - 1;
}

function valueOf(
  text: string,
  { t: type = 'n', s: style }: Record<string, string>,
  isFormula: boolean,
  workbook: Workbook,
): Value {
  if (text === '') {
    return isFormula && type !== 'str'
      ? new Unreadable('holds a formula that was never calculated. Open the workbook in a spreadsheet and save it.')
      : null;
  }
  switch (type) {
    case 's':
      return workbook.texts[Number(text)] ?? missingText();
    case 'str':
    case 'inlineStr':
      return text;
    case 'b':
      return text === '1' || text === 'true';
    case 'e':
      return new Unreadable(`holds the error ${text.slice(0, 20)}. Mend its formula.`);
    case 'd':
      return dateCell(text);
    default:
      return numberOf(text, workbook.formats[Number(style ?? 0)] ?? '', isFormula);
  }
}

/** The number in full, however few decimals are shown, but with the percent sign or leading zeros that are. */
function numberOf(text: string, format: string, isFormula: boolean): Value {
  const number = Number(text);
  if (/[dmyhs]/i.test(format)) return dateCell(text);
  if (
    !Number.isFinite(number) ||
    (Math.abs(number) >= 10 ** DIGITS && !/^-?\d(\.\d{1,5})?e/i.test(number.toExponential()))
  ) {
    return new Unreadable(`holds ${text.slice(0, 30)}, of which a spreadsheet keeps only ${DIGITS} digits. ${AS_TEXT}`);
  }
  if (format.includes('%')) return `${Number((number * 100).toPrecision(DIGITS))}%`;
  if (/^0+$/.test(format) && /^\d+$/.test(text)) return text.padStart(format.length, '0');
  return String(isFormula ? Number(number.toPrecision(DIGITS)) : number);
}

function dateCell(text: string): Unreadable {
  return new Unreadable(
    `holds a date or time (stored as ${text.slice(0, 30)}), which a spreadsheet also makes of 3/4 or 5:6. ${AS_TEXT}`,
  );
}

function missingText(): never {
  throw badFile('The workbook is damaged: a cell points to a text that it lacks. Save it again.');
}
