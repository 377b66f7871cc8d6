import type { ByteSource } from '../../files/byte-source.ts';
import type { FileRecord } from '../../files/containers/record.ts';
import { openRecords } from '../../files/containers/registry.ts';
import type { BadRecord, ExampleDraft } from '../example-draft.ts';

export interface FieldMapping {
  question?: string[] | null;
  references?: string | null;
  key?: string | null;
  solution?: string | null;
  choices?: string[] | null;
  tags?: string[] | null;
}

export interface ReadOptions {
  mapping?: FieldMapping | null;
  sheet?: string | null;
  decimalMark?: 'POINT' | 'COMMA' | null;
}

export interface ExampleFile {
  container: string;
  shape: string;
  columns: string[];
  mapping: FieldMapping;
  batches: AsyncIterable<(ExampleDraft | BadRecord)[]>;
}

export async function readExamples(source: ByteSource, options: ReadOptions): Promise<ExampleFile> {
  const file = await openRecords(source, { sheet: options.sheet, isHeader: (names) => names.includes('question') });
  async function* batches(): AsyncGenerator<(ExampleDraft | BadRecord)[]> {
    for await (const batch of file.batches) yield batch.map(draftOf);
  }
  const mapping = { question: ['question'], references: 'answer' };
  return { container: file.container, shape: 'gsm8k', columns: ['question', 'answer'], mapping, batches: batches() };
}

function draftOf({ where, fields: { id, question, answer } }: FileRecord): ExampleDraft | BadRecord {
  if (typeof question !== 'string' || typeof answer !== 'string')
    return { where, problem: 'It has no question or no answer.' };
  const [reference = '', working] = answer.split('####').reverse();
  const solution = working?.replace(/<<[^<>]*>>/g, '').trim();
  const content = { question, references: [reference.trim()], ...(solution && { solution }) };
  return { where, key: typeof id === 'string' ? id : null, content, tags: {} };
}
