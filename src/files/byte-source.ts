/** A file's bytes, wherever they are kept. It can be read any number of times. */
export interface ByteSource {
  /** As the user named it. Only a hint of its format. */
  name: string;
  size: number;
  stream(): AsyncIterable<Uint8Array>;
  /** The bytes from `start` up to, not including, `end`. */
  slice(start: number, end: number): Promise<Uint8Array>;
}
