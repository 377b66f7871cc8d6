/** A number is kept as the text that its file gives it, so that no digit is lost. */
export type Value = string | boolean | null | Date | Value[] | Fields;

export interface Fields {
  [name: string]: Value;
}

export interface FileRecord {
  /** Where it stands in its file, for messages: `line 12`, `row 3`, `examples[0] on line 9`. */
  where: string;
  fields: Fields;
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
