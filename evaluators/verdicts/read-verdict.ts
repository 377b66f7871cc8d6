import { splitReasoning } from '../answers/reasoning.ts';
import type { ErrorType, Verdict } from '../labels.ts';
import { saysError } from './says-error.ts';

/** Raised by any change to how verdicts are read. */
export const VERDICT_VERSION = 1;

export const TYPE_WORDS: Record<ErrorType, string> = {
  FACTUAL_ERROR: 'factual error',
  MISSING_FACTS: 'missing facts',
  IRRELEVANT_FACTS: 'irrelevant facts',
  LOGICAL_INCONSISTENCY: 'logical inconsistency',
  OTHER: 'other',
};

const TYPE_PATTERNS: [ErrorType, RegExp][] = [
  ['FACTUAL_ERROR', /\bfactual(?!ly (?:accurate|correct|sound|right|true))|\bFE\b/i],
  ['MISSING_FACTS', /\bmissing[ _](?:fact|information)|\bMF\b/i],
  ['IRRELEVANT_FACTS', /\birrelevant|\bIR\b/i],
  ['LOGICAL_INCONSISTENCY', /\blogical(?:ly)?[ _](?:inconsisten|error)|\bLI\b/i],
];

/** With any list below it. */
const TYPES_LINE = /\berror[ _]types?[*_"]{0,3} ?[:=][^\n]*(?:\n{1,2} {0,8}(?:[-•"]|\* |\d\.)[^\n]*){0,9}/gi;
const STEP_LINE = /\bfirst[ _](?:wrong|incorrect|erroneous)[ _]step\W{0,8}(?:is\W{1,4})?(?:step\W{0,3})?(\d{1,4})\b/gi;
const FLAWED_STEP =
  /\b(?:error|mistake) (?:is |lies |occurs )?(?:in|at) step (\d{1,4})\b|\bstep (\d{1,4}) (?:is (?:wrong|incorrect)|(?:has|contains) an? (?:error|mistake))/i;

function lastMatch(text: string, pattern: RegExp): RegExpExecArray | undefined {
  return [...text.matchAll(pattern)].at(-1);
}

/** Those on the `Error types:` line, or else those that the reply names without denying them. */
function typesIn(text: string): ErrorType[] {
  const clauses = (lastMatch(text, TYPES_LINE)?.[0] ?? text).split(/[.;\n]|\bbut\b/i);
  const affirmed = clauses.map((clause) => clause.split(/\b(?:no|not|nor|without)\b|n't/i, 1)[0]).join('\n');
  return TYPE_PATTERNS.filter(([, pattern]) => pattern.test(affirmed)).map(([type]) => type);
}

/** Null if the reply does not say whether there is an error. One that was cut off counts only with a labelled verdict. */
export function readVerdict(reply: { text: string; truncated: boolean }): Verdict | null {
  const { text } = splitReasoning(reply.text);
  const hasError = reply.truncated && !/verdict\W{0,4}:/i.test(text) ? null : saysError(text);
  if (!hasError) return hasError === null ? null : { hasError };
  const [, ...steps] = lastMatch(text, STEP_LINE) ?? FLAWED_STEP.exec(text) ?? [];
  const errorTypes = typesIn(text);
  return {
    hasError,
    firstWrongStep: Number(steps.find(Boolean)) || undefined,
    errorTypes: errorTypes.length > 0 ? errorTypes : undefined,
  };
}
