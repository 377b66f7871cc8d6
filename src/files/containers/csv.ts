import { quote, type UserError } from '../../platform/errors.ts';
import { badFile } from './bad-file.ts';
import type { Container, Content, RecordOptions } from './container.ts';
import { csvRows } from './csv-rows.ts';
import { findHeader, type Header, isBlank, type TableRow, tableRecords, topRows } from './table.ts';
import { opening } from './text.ts';

const DELIMITERS = [',', ';', '\t', '|'];

interface Dialect {
  delimiter: string;
  header: Header;
}

/** Delimited text. It has no signature, so it takes whatever looks like text. */
export const csv: Container = {
  recognises: (head) => !head.subarray(0, 16).includes(0),

  async open(content, options) {
    const { delimiter, header } = await dialectOf(content, options);
    const isData = (row: TableRow): boolean => isDataRow(row, header, delimiter);
    return {
      container: delimiter === '\t' ? 'tsv' : 'csv',
      delimiter,
      records: () => tableRecords(csvRows(content, delimiter), header, isData),
    };
  },
};

/** The delimiter is the one that a `sep=` line names, or else the one that gives the best header. */
async function dialectOf(content: Content, options: RecordOptions): Promise<Dialect> {
  const declared = /^"?sep=([^\r\n"])/i.exec(opening(content.head))?.[1];
  const dialects: (Dialect & { fault: UserError | null })[] = [];
  for (const delimiter of declared ? [declared] : DELIMITERS) {
    const { rows, fault } = await topRows(csvRows(content, delimiter));
    dialects.push({ delimiter, header: findHeader(rows, options), fault });
    if (dialects.at(-1)?.header.isRecognised) break;
  }
  const rank = ({ header }: Dialect): number => (header.isRecognised ? Infinity : header.names.length);
  const best = dialects.reduce((a, b) => (rank(b) > rank(a) ? b : a));
  if (best.fault && !best.header.isRecognised) throw best.fault;
  return best;
}

function isDataRow({ where, cells }: TableRow, { names }: Header, delimiter: string): boolean {
  if (cells.length > names.length) {
    const extra = cells.slice(names.length).find((cell) => !isBlank(cell));
    if (typeof extra === 'string') {
      throw badFile(
        `The row on ${where} has more cells than the header has names: ${quote(extra)} is left over. ` +
          `Put cells that hold ${quote(delimiter)} in quotes, or give that column a name.`,
      );
    }
  }
  // The rule under the header of a Markdown table.
  return delimiter !== '|' || !cells.every((cell) => typeof cell === 'string' && /^\s*(:?-+:?)?\s*$/.test(cell));
}
