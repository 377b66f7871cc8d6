import { z } from 'zod';
import type { Attempt } from '../../../evaluators/attempt.ts';
import type { Question } from '../../../evaluators/example.ts';
import type { Fields } from '../../files/containers/record.ts';
import type { DatasetKind } from '../dataset.ts';
import type { ExampleDraft } from '../example-draft.ts';
import { cellText, structured } from '../shapes/cells.ts';
import { getter } from '../shapes/columns.ts';
import { wholeNumber } from '../shapes/numbers.ts';
import { RecordProblem, type Sample } from '../shapes/shape.ts';

/** An attempt whose record names its question only by key. */
export interface Unjoined extends Omit<ExampleDraft, 'where' | 'content'> {
  questionKey: string;
  attemptAt(question: Question): Attempt;
}

export type Read = Omit<ExampleDraft, 'where'> | Unjoined;

/** A fixed arrangement of records that are more than a question and an answer in columns. */
export interface Layout {
  name: string;
  kind: DatasetKind;
  /** A file has this layout if it has all the columns of one of these sets. */
  columns: string[][];
  /** A file that could also be read as questions is read so, unless its kind is given. */
  yieldsToQuestions?: boolean;
  /** A record may give several examples, or none. */
  reader(sample: Sample): (fields: Fields) => Read | Read[];
}

/** The text in the first of these columns that has any. */
export function textIn(fields: Fields, ...paths: string[]): string {
  for (const path of paths) {
    const text = cellText(getter(path)(fields), path);
    if (text) return text;
  }
  return '';
}

export function keyIn(fields: Fields, ...paths: string[]): string | null {
  return wholeNumber(textIn(fields, ...paths)) || null;
}

/** Undefined for an empty cell. */
export function flagIn(fields: Fields, ...paths: string[]): boolean | undefined {
  const text = textIn(fields, ...paths);
  if (/^(?:yes|true|1(?:\.0+)?)$/i.test(text)) return true;
  if (/^(?:no|false|0(?:\.0+)?)$/i.test(text)) return false;
  if (text) throw new RecordProblem(`"${paths.find((path) => textIn(fields, path))}" must be true or false.`);
  return undefined;
}

/** A list or an object, which a table holds as JSON. */
export function nestedIn<T>(fields: Fields, path: string, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(structured(getter(path)(fields) || null));
  if (parsed.success) return parsed.data;
  const { path: inner, message } = parsed.error.issues[0]!;
  throw new RecordProblem(`"${[path, ...inner].join('.')}" is not as expected (${message}).`);
}

export function tagsOf(tags: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(tags).filter(([, value]) => value));
}

export const optionalText = z.string().nullish().catch(null);
