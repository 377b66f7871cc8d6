import type { AnswerType } from './answers/registry.ts';
import type { Attempt } from './attempt.ts';
import type { DeclaredTool } from './tools/tool.ts';

/** An OPEN answer has no reference to be compared with, and is scored by a judge. */
export type AnyAnswerType = AnswerType | 'OPEN';

/** A question with what is needed to ask it and to score a reply. */
export interface Question {
  question: string;
  /** The accepted answers; any one of them is right. */
  references: string[];
  /** The options of a multiple-choice question, lettered from A in this order. */
  choices?: string[];
  /** The working that leads to the answer, shown when the question serves as a shot. */
  solution?: string;
  /** The APIs that it may be solved with. */
  tools?: DeclaredTool[];
  /** In a dataset of attempts, the try at it. */
  attempt?: Attempt;
}

/** A text that can be searched for. */
export interface Passage {
  title?: string;
  text: string;
}
