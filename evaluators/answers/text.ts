import { boldPassages, stripMarkup } from './markup.ts';
import { type Asked, type Reading, type Scorer, UNDECIDED } from './scorer.ts';
import { closingSentences, concludes, openingLine, withoutReason } from './sentences.ts';
import type { Statement } from './statements.ts';
import { normalizeText, tokenF1 } from './token-overlap.ts';

// A plain "or" is no sign of a hedge: it occurs in titles, and between two names for one thing.
const HEDGE = /^[Ee]ither .+ or |\b[Oo]r,? (?:maybe|perhaps|possibly) /;
const QUOTED = /^["“‘']([^"“”]+?)[.,]?["”’']\.?$/;
const PLEASANTRY = /^(?:sure|certainly|of course|okay|ok)(?: thing)?[!.,]\s*\n/i;
/** Citation marks and emoji at the end. */
const DECORATION =
  /(?<=\S)(?:(?:[ .]|(?<=\]))\[\d\d?\]| ?(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F|\u200D)){1,8}\.?$/u;
/** A semicolon before a clause starts a reason; any other separates the items of a list. */
const CLAUSE =
  /^(?:it|this|that|he|she|they|there|we|I|however|see|not|note)\b|\b(?:is|was|are|were|has|have|had|did|does)\b/;
const MAX_SHORT_ANSWER_WORDS = 8;

/** HotpotQA's exact match and token F1. */
export const textScorer: Scorer = {
  version: 1,
  accepts: (reference) => reference.trim() !== '',
  canonical: normalizeText,
  readStated,
  readBare,
  grade(answer, { references }) {
    const given = normalizeText(answer);
    const expected = references.map(normalizeText);
    return {
      correct: expected.includes(given),
      f1: expected.reduce((best, reference) => Math.max(best, tokenF1(given, reference)), 0),
    };
  },
};

function readStated({ text, enclosed, mayOpenWorking, cutOff }: Statement, asked: Asked): Reading {
  if (cutOff) return null;
  if (enclosed) return text === '' ? UNDECIDED : tidy(text);
  if (text.startsWith('not ') || (mayOpenWorking && (!isShort(text) || /^(?:let['’]s|let me|first,)/i.test(text))))
    return null;
  if (HEDGE.test(text) || offersBoth(text, asked.question)) return UNDECIDED;

  // Bold or quotes at the start delimit the answer, unless a list goes on after them.
  const delimited =
    /^(?:\*\*([^*]+)\*\*|["“]([^"”]+)["”](?!'| [^–—-]))(?![\p{L}\d]| [\p{Lu}\d]|,? (?:and|or|&) |, [*"“])/u.exec(text);
  const verdict = /^(?:yes|no)(?=, (?:[a-z]))/.exec(text.replace(/^[YN]/, (letter) => letter.toLowerCase()));
  const claim = claimOf(text.replace(DECORATION, '')).replace(
    /^(?:therefore|likely|most likely|probably|clearly),? /,
    '',
  );
  return tidy(
    delimited?.[1] ??
      delimited?.[2] ??
      verdict?.[0] ??
      (/ (?:is|was|are|were) \*\*/.test(claim) ? soleBold(claim, asked) : undefined) ??
      claim.replace(/(?<!\b[A-Z])\.(?=\**$)/, ''),
  );
}

/** The whole reply is the answer, unless its layout sets one apart. */
function readBare(reply: string, asked: Asked): Reading {
  const text = reply.trim().replace(PLEASANTRY, '').trimStart();
  const opening = openingLine(text);
  if (/^\s*\n\s*\n|^\s*\n\W*(?:explanation|reason|note)/i.test(text.slice(opening.length, opening.length + 40))) {
    if (isShort(opening) && !/[:.!?]\W*$|^#/.test(opening)) return tidy(opening);
  }

  const sentences = closingSentences(text);
  const deciding = sentences.length === 1 ? sentences[0] : sentences.find(concludes);
  const named = soleBold(deciding ?? '', asked) ?? /^(.+) is the (?:correct )?answer\.?$/.exec(deciding ?? '')?.[1];
  if (named) return tidy(named);
  if (text !== opening) return text;
  return HEDGE.test(text) ? UNDECIDED : tidy(text.replace(DECORATION, ''));
}

function claimOf(sentence: string): string {
  const items: string[] = [];
  for (const part of sentence.split('; ')) {
    const item = withoutReason(part);
    if (items.length > 0 && CLAUSE.test(item)) break;
    items.push(item);
    if (item !== part) break;
  }
  return items.join('; ');
}

/** Bold marks the answer where only one passage has it that is neither a label nor taken from the question. */
function soleBold(sentence: string, { question }: Asked): string | undefined {
  const bold = boldPassages(sentence).filter((passage) => !question.includes(passage) && !passage.endsWith(':'));
  return bold.length === 1 ? bold[0] : undefined;
}

/** "Lima or Quito", in reply to a question that names both. */
function offersBoth(text: string, question: string): boolean {
  const sides = withoutReason(text).split(' or ').map(normalizeText);
  return (
    sides.length === 2 && sides.every((side) => side !== '' && ` ${normalizeText(question)} `.includes(` ${side} `))
  );
}

function isShort(text: string): boolean {
  return text.split(' ').length <= MAX_SHORT_ANSWER_WORDS;
}

function tidy(text: string): string | null {
  const plain = stripMarkup(text).trim();
  return (QUOTED.exec(plain)?.[1] ?? plain) || null;
}
