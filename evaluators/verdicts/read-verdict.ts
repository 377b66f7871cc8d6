import { splitReasoning } from '../answers/reasoning.ts';
import type { ErrorType, Verdict } from '../labels.ts';
import { firstWrongStepIn } from './read-step.ts';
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
  ['MISSING_FACTS', /\bmissing(?:[ _](?:fact|information)| ?(?:,|$))|\bfacts? (?:is|are) missing|\bMF\b/im],
  ['IRRELEVANT_FACTS', /\birrelevant|\bIR\b/i],
  ['LOGICAL_INCONSISTENCY', /\blogical(?:ly)?[ _](?:inconsisten|error)|[:,] ?logical ?(?:,|$)|\bLI\b/im],
];

/** With any list below it. */
const TYPES_LINE = /\berror[ _]types?[*_"]{0,3} ?[:=][^\n]*(?:\n{1,2} {0,8}(?:[-•"]|\* |\d\.)[^\n]*){0,9}/gi;
const TICKED_OFF = /[:|–—-][ *]{0,4}(?:no|none|false|absent|not present|n\/a)[ *|]{0,4}(?:$|[,(–—-])/i;

/** Those on the `Error types:` line, or else those that the reply names without denying them. */
function typesIn(text: string): ErrorType[] {
  const clauses = ([...text.matchAll(TYPES_LINE)].at(-1)?.[0] ?? text).split(/[.;\n]|\bbut\b/i);
  const affirmed = clauses
    .filter((clause) => !TICKED_OFF.test(clause))
    .map((clause) => clause.split(/\b(?:no|not|nor|without)\b|n't/i, 1)[0])
    .join('\n');
  return TYPE_PATTERNS.filter(([, pattern]) => pattern.test(affirmed)).map(([type]) => type);
}

/** Null if the reply does not say whether there is an error. One that was cut off counts only with a labelled verdict. */
export function readVerdict(reply: { text: string; truncated: boolean }): Verdict | null {
  const { text } = splitReasoning(reply.text);
  const hasError = reply.truncated && !/verdict\W{0,4}:/i.test(text) ? null : saysError(text);
  if (!hasError) return hasError === null ? null : { hasError };
  const errorTypes = typesIn(text);
  return {
    hasError,
    firstWrongStep: firstWrongStepIn(text),
    errorTypes: errorTypes.length > 0 ? errorTypes : undefined,
  };
}
