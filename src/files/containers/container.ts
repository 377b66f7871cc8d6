import type { ByteSource } from '../byte-source.ts';
import type { FileRecord } from './record.ts';

export interface RecordOptions {
  /** Whether these are the field names of a wanted record. It tells a header from a title, and data from metadata. */
  isHeader(names: string[]): boolean;
  /** The sheet of a workbook, or the list in a JSON object, to read where there are several. */
  sheet?: string | null;
  /** Lets a JSON object give one text by id, as the record `{ id, [field]: text }`. It must name a known id. */
  textsById?: { field: string; isId(name: string): boolean };
}

export type Seekable = Pick<ByteSource, 'size' | 'slice'>;

/** A file's bytes, with any gzip taken off. */
export interface Content {
  /** The first bytes, enough to tell the format. */
  head: Buffer;
  stream(): AsyncIterable<Uint8Array>;
  /** For formats that are not read from front to back. */
  seekable(): Promise<Seekable>;
}

export interface Opened {
  container: string;
  /** What separates the cells of delimited text, in which every value is typed as its author's locale has it. */
  delimiter?: string;
  /** Reads from the start each time. */
  records: () => AsyncIterable<FileRecord>;
}

export interface Container {
  recognises(head: Buffer): boolean;
  open(content: Content, options: RecordOptions): Promise<Opened>;
}
