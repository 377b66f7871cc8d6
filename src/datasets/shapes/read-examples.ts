import type { ByteSource } from '../../files/byte-source.ts';
import type { FileRecord } from '../../files/containers/record.ts';
import { openRecords } from '../../files/containers/registry.ts';
import type { BadRecord, ExampleDraft } from '../example-draft.ts';
import { draftReader } from './drafts.ts';
import { EXPORT_NAMES } from './export.ts';
import { withoutGuards } from './guards.ts';
import { lateFieldCheck } from './late-fields.ts';
import { requirePaths } from './mapping.ts';
import type { DecimalMark } from './numbers.ts';
import { shapeOf } from './registry.ts';
import { type FieldMapping, RecordProblem } from './shape.ts';
import { headerTest } from './usual-names.ts';

export type { FieldMapping };

export interface ReadOptions {
  mapping?: FieldMapping | null;
  /** The sheet of a workbook, or the list in a JSON object, to read where there are several. */
  sheet?: string | null;
  decimalMark?: DecimalMark | null;
}

export interface ExampleFile {
  container: string;
  shape: string;
  columns: string[];
  /** The columns in use. Given back as an option, it reads the file in the same way. */
  mapping: FieldMapping;
  /** Nothing is open until it is iterated, and ending the iteration releases everything. */
  batches: AsyncIterable<(ExampleDraft | BadRecord)[]>;
}

export async function readExamples(source: ByteSource, options: ReadOptions): Promise<ExampleFile> {
  const given = options.mapping ?? {};
  const opened = await openRecords(source, { sheet: options.sheet, isHeader: headerTest(given) });
  const { file, sample } = await withoutGuards(opened, [EXPORT_NAMES]);
  const { container, columns } = sample;
  requirePaths(sample, given);
  const { shape, mapping } = shapeOf(sample, given);
  const read = shape.reader?.(sample) ?? draftReader(shape, mapping, sample, options.decimalMark ?? null);
  const checkFields = lateFieldCheck(sample, given);

  const draftOf = ({ where, fields }: FileRecord): ExampleDraft | BadRecord => {
    try {
      checkFields(fields);
      const { key, content, tags } = read(fields);
      return { where, key, content, tags };
    } catch (error) {
      if (error instanceof RecordProblem) return { where, problem: error.message };
      throw error;
    }
  };
  async function* drafts(): AsyncGenerator<(ExampleDraft | BadRecord)[]> {
    for await (const batch of file.batches) yield batch.map(draftOf);
  }
  return { container, shape: shape.name, columns, mapping, batches: { [Symbol.asyncIterator]: drafts } };
}
