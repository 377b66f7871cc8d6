import type { Statement } from './statements.ts';

/** What extraction may see of a question: never its references. */
export interface Asked {
  question: string;
  choices?: string[];
}

/** What grading needs of a question. */
interface WithReferences extends Asked {
  references: string[];
}

/** The reply declines or offers two answers. Unlike null, this ends the search for an earlier answer. */
export const UNDECIDED = Symbol('undecided');

/** An answer, a refusal to settle on one, or null where the text holds neither. */
export type Reading = string | typeof UNDECIDED | null;

export interface Grade {
  correct: boolean;
  /** Token F1 for TEXT, else 1 or 0. */
  f1: number;
}

export interface Scorer {
  /** Goes up with every change that can alter a score, the shared extraction rules included. */
  version: number;
  /** Whether the reference can be scored as this type. */
  accepts(reference: string, question: WithReferences): boolean;
  /** Equal answers give equal strings. */
  canonical(answer: string, question: WithReferences): string;
  /** Reads what the reply marks as its answer. */
  readStated(statement: Statement, asked: Asked): Reading;
  /** Reads a reply that marks no answer. */
  readBare(reply: string, asked: Asked): Reading;
  /** Compares an extracted answer with the best of the references. */
  grade(answer: string, question: WithReferences): Grade;
}
