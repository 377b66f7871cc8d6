import { SMALL } from '../answers/number-words.ts';
import { saysError } from './says-error.ts';

const CARDINALS = SMALL.slice(1, 11);
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];
const NUMBER = String.raw`(\d{1,4}|${[...CARDINALS, ...ORDINALS].join('|')})\b`;

const STEP_LINE = new RegExp(
  String.raw`\bfirst[ _](?:wrong|incorrect|erroneous)[ _]step\W{0,8}(?:is\W{1,4})?(?:the )?(?:step\W{0,3})?${NUMBER}`,
  'g',
);
const MENTION = new RegExp(String.raw`\bsteps?[ *#]{1,3}${NUMBER}|\b(${ORDINALS.join('|')}) step\b`);
const CLAUSE_END = /[.;\n]|\b(?:but|while|however|(?:follows|stems|comes) from|caused by)\b|(?:,| and) (?=step \d)/;

function numberOf(word: string): number {
  return Number(word) || Math.max(CARDINALS.indexOf(word), ORDINALS.indexOf(word)) + 1;
}

/** The step on the last `First wrong step:` line, or else the earliest that the reply finds fault with. */
export function firstWrongStepIn(reply: string): number | undefined {
  const text = reply.toLowerCase();
  const labelled = [...text.matchAll(STEP_LINE)].at(-1);
  if (labelled) return numberOf(labelled[1]!) || undefined;
  let first: number | undefined;
  for (const clause of text.split(CLAUSE_END)) {
    const mention = MENTION.exec(clause);
    const step = mention && numberOf(mention[1] ?? mention[2]!);
    if (step && step < (first ?? Infinity) && saysError(clause)) first = step;
  }
  return first;
}
