import type { ByteSource } from '../byte-source.ts';
import { badFile } from './bad-file.ts';
import { inBatches } from './batches.ts';
import type { Container, Opened, RecordOptions } from './container.ts';
import { contentOf } from './content.ts';
import { csv } from './csv.ts';
import { json } from './json.ts';
import { parquet } from './parquet.ts';
import type { FileRecord } from './record.ts';
import { xlsx } from './xlsx.ts';
import { xml } from './xml.ts';

/** The first that recognises a file reads it. */
const containers: Container[] = [parquet, xlsx, json, xml, csv];

export interface RecordFile extends Omit<Opened, 'records'> {
  /** Never empty. Each iteration reads from the start, and releases the source when it ends. */
  batches: AsyncIterable<FileRecord[]>;
}

export async function openRecords(source: ByteSource, options: RecordOptions): Promise<RecordFile> {
  const content = await contentOf(source);
  if (content.head.length === 0) throw badFile('The file is empty. Check that it was written and sent in full.');
  const container = containers.find((candidate) => candidate.recognises(content.head));
  if (!container) {
    throw badFile(
      'The file is neither UTF-8 text, Parquet nor an xlsx workbook. Save text as UTF-8 (in a spreadsheet, as ' +
        '"CSV UTF-8"), save an xls, ods or password-protected workbook as plain xlsx, and unpack any archive but gzip.',
    );
  }
  const { records, ...opened } = await container.open(content, options);
  return { ...opened, batches: { [Symbol.asyncIterator]: () => inBatches(records()) } };
}
