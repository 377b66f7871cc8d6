/** The rich-feedback paper's four. */
export const PAPER_ERROR_TYPES = [
  'FACTUAL_ERROR',
  'MISSING_FACTS',
  'IRRELEVANT_FACTS',
  'LOGICAL_INCONSISTENCY',
] as const;
export const ERROR_TYPES = [...PAPER_ERROR_TYPES, 'OTHER'] as const;
export type ErrorType = (typeof ERROR_TYPES)[number];

/** As the paper's files abbreviate them. */
export const ERROR_TYPE_CODES = new Map<string, ErrorType>([
  ['FE', 'FACTUAL_ERROR'],
  ['MF', 'MISSING_FACTS'],
  ['IR', 'IRRELEVANT_FACTS'],
  ['LI', 'LOGICAL_INCONSISTENCY'],
]);

export interface AttemptError {
  type: ErrorType;
  description?: string;
  /** Counted from 1. */
  step?: number;
}

/** What is known about an attempt's quality. A label that is left out is unknown. */
export interface Labels {
  answerIsCorrect?: boolean;
  /** How nearly right a TEXT answer is. */
  f1?: number;
  /** Whether the reasoning has an error, which is another matter than whether its answer is right. */
  hasError?: boolean;
  /** Counted from 1. */
  firstWrongStep?: number;
  errors?: AttemptError[];
  correction?: string;
  subquestions?: string[];
}

/** What a detector says of an attempt. */
export interface Verdict {
  hasError: boolean;
  errorProbability?: number;
  /** Counted from 1. */
  firstWrongStep?: number;
  errorTypes?: ErrorType[];
}
