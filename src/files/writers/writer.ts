export interface Column {
  name: string;
  type: 'text' | 'number' | 'boolean' | 'json';
  nullable?: boolean;
}

/** Values by column name. A missing one is null. */
export type Row = Record<string, unknown>;

export interface Writer {
  contentType: string;
  write(columns: Column[], batches: AsyncIterable<Row[]>): AsyncIterable<Uint8Array | string>;
}
