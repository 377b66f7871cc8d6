/** A number is kept as the text that its file gives it, so that no digit is lost. */
export type Value = string | boolean | null | Unreadable | Value[] | Fields;

export interface Fields {
  [name: string]: Value;
}

/** A cell whose meaning is lost, such as a spreadsheet's date. It is a fault only in a column that is used. */
export class Unreadable {
  /** Ends a sentence that starts with the column's name, and gives the remedy. */
  constructor(readonly reason: string) {}
}

export interface FileRecord {
  /** Where it stands in its file, for messages: `line 12`, `row 3`, `examples[0] on line 9`. */
  where: string;
  fields: Fields;
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Unreadable);
}
