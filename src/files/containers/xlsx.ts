import { quote } from '../../platform/errors.ts';
import { badFile, listed } from './bad-file.ts';
import type { Container, RecordOptions } from './container.ts';
import { findHeader, type Header, tableRecords, topRows } from './table.ts';
import { sheetRows } from './xlsx-rows.ts';
import { openWorkbook, type Sheet, type Workbook } from './xlsx-workbook.ts';

interface Table {
  sheet: Sheet;
  header: Header;
}

export const xlsx: Container = {
  recognises: (head) => head.toString('latin1', 0, 4) === 'PK\x03\x04',

  async open(content, options) {
    const workbook = await openWorkbook(await content.seekable());
    const { sheet, header } = await findTable(workbook, options);
    return { container: 'xlsx', records: () => tableRecords(sheetRows(workbook, sheet), header) };
  },
};

/** The named sheet, or else the one visible sheet with a header that the caller recognises. */
async function findTable(workbook: Workbook, options: RecordOptions): Promise<Table> {
  const wanted = options.sheet?.trim().toLowerCase();
  const sheets = workbook.sheets.filter((sheet) =>
    wanted ? sheet.name.trim().toLowerCase() === wanted : !sheet.isHidden,
  );
  const tables: Table[] = [];
  for (const sheet of sheets) {
    const { rows, fault } = await topRows(sheetRows(workbook, sheet));
    if (fault) throw fault;
    tables.push({ sheet, header: findHeader(rows, options) });
  }
  const recognised = tables.filter((table) => table.header.isRecognised);
  if (recognised.length > 1) {
    throw badFile(
      `The sheets ${listed(recognised.map((table) => table.sheet.name))} all hold records. Set sheet to the one to read.`,
    );
  }
  const table = recognised[0] ?? tables.toSorted((a, b) => b.header.names.length - a.header.names.length)[0];
  if (table) return table;
  throw badFile(
    `The workbook has no ${options.sheet ? `sheet named ${quote(options.sheet)}` : 'visible sheet'}. ` +
      `Set sheet to one of: ${listed(workbook.sheets.map((sheet) => sheet.name))}.`,
  );
}
