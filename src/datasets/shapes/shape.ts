import type { Question } from '../../../evaluators/example.ts';
import type { Fields, Value } from '../../files/containers/record.ts';
import type { ExampleDraft } from '../example-draft.ts';

/** Column names or dotted paths. A part left out is found by its usual names; '' or [] says that there is none. */
export interface FieldMapping {
  /** Joined in this order. */
  question?: string[] | null;
  references?: string | null;
  key?: string | null;
  solution?: string | null;
  /** One column that lists the choices, or one column for each. */
  choices?: string[] | null;
  tags?: string[] | null;
}

export interface Mapping extends FieldMapping {
  question: string[];
  references: string;
  key: string | null;
  solution: string | null;
  choices: string[];
  tags: string[];
}

/** A file's first records, which decide how all of it is read. */
export interface Sample {
  container: string;
  delimiter?: string;
  columns: string[];
  records: Fields[];
}

/** An example's content as text, before its answers are put in their standard form. */
export interface Parts {
  question: string;
  references: string[];
  solution: string;
  choices: string[];
  /** What the file calls each choice, if it says. */
  labels: string[];
}

export type DraftReader = (fields: Fields) => Omit<ExampleDraft<Question>, 'where'>;

/** One way in which question files lay out their records, whatever the container. */
export interface Shape {
  name: string;
  /** The columns it lays down, or null for a file of another shape. `answer` is the one known answer column. */
  recognise(sample: Sample, answer: string | null): FieldMapping | null;
  /** Reads the answer cell, where it holds more than answers. What it returns replaces the usual parts. */
  readAnswer?(cell: Value, parts: Parts): Partial<Parts>;
  /** Replaces the usual reading, with its tidying, altogether. */
  reader?(sample: Sample): DraftReader;
}

/** Why one record makes no example. */
export class RecordProblem extends Error {}
