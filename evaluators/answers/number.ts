import { numberInSentence } from './number-in-sentence.ts';
import { wordsToDigits } from './number-words.ts';
import { asShare, findNumerals, type Numeral, plainMath, sameNumber } from './numerals.ts';
import { type Asked, type Reading, type Scorer, UNDECIDED } from './scorer.ts';
import { closingSentences, concludes, openingLine, refuses, withoutReason } from './sentences.ts';
import { outlastsCut, type Statement } from './statements.ts';

const PLAIN_NUMBER = /^-?\d{1,100}(?:\.\d{1,50})?$/;
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,99})$/;
const UNIT =
  /^(?: ?\([^()\d][^()]*\)| ?[$€£¥₹]| ?°[CF]?| ?(?:[kcm]?m|[km]?g|ml)|(?: (?!(?:and|or|to|am|pm|pi)\b)[a-z][a-z/]+){1,3})?\.?$/;
const MAX_REFERENCE_LENGTH = 300;
const ASIDE =
  /^[\s*#(_-]*(?:note\b|(?:double[- ])?check(?:ing)?\b|verif|(?:to|let['’]s|let me|we can) (?:double[- ])?(?:check|verify|confirm)|let me know|(?:I )?hope\b|confidence\b)/i;
const EXPLAINS = /^(?:this|that|it)(?: is|['’]s) (?:because|since)\b(?!.*(?:=|\bso\b))/i;
const TAKES_STOCK =
  /\b(?:only (?:know|told|given|says|states|mentions|tells)|(?:all|what) (?:we|I) know|need to know|please provide)\b/i;
const ASKS_REMAINDER = /\bhow (?:many|much)\b[^.?]*\b(?:left|remain\w*)\b[^.?]*\?\s*$/i;
const NONE_LEFT = /\b(?:none|nothing|no [a-z]+)(?= (?:(?:is|are) )?(?:left|remain(?:s|ing)?)(?: over)?[.!]?$)/i;

/** Compares numbers as exact rationals. */
export const numberScorer: Scorer = {
  version: 1,
  accepts: (reference) => PLAIN_NUMBER.test(reference) || loneNumber(reference) !== null,
  canonical: (answer) => loneNumber(answer)?.value.toFraction() ?? answer.trim(),
  readStated,
  readBare,
  grade(answer, { question, references }) {
    const correct = references.some((reference) => matches(answer, reference, question));
    return { correct, f1: Number(correct) };
  },
};

/** The number in a text that holds one, perhaps with a unit, and nothing else. */
function loneNumber(text: string): Numeral | null {
  if (text.length > MAX_REFERENCE_LENGTH) return null;
  const plain = plainMath(text).trim().replace(/^\+/, '');
  const [numeral] = findNumerals(plain);
  if (numeral?.start !== 0 || !UNIT.test(plain.slice(numeral.end))) return null;
  // `3,5` may be a list or a decimal, and a reference must not be guessed at.
  return /,\d\d?(?![\d,])/.test(plain.slice(0, numeral.end)) ? null : numeral;
}

function matches(answer: string, reference: string, question: string): boolean {
  if (PLAIN_INTEGER.test(answer) && PLAIN_INTEGER.test(reference)) return answer === reference;
  const given = loneNumber(answer);
  const expected = loneNumber(reference);
  if (!given || !expected) return false;
  if (sameNumber(given, expected)) return true;
  // Where a percentage is asked for, the reference 0.5 means 0.5%.
  if (given.percent && /\b(?:what|how many|the|as an?|in) percent/i.test(question)) return false;
  return given.percent !== expected.percent && sameNumber(asShare(given), asShare(expected));
}

function readStated({ text, enclosed, mayOpenWorking, cutOff }: Statement, asked: Asked): Reading {
  if (enclosed && text === '') return UNDECIDED;
  if (cutOff && !outlastsCut(text.replace(/^\W*\d[\d.,]*/, ''))) return null;
  const digits = text.endsWith('.') ? text.slice(0, -1) : text;
  if (PLAIN_NUMBER.test(digits)) return digits;

  if (refuses(text) && !/^\W*\d/.test(text)) return UNDECIDED;
  if (mayOpenWorking && !loneNumber(wordsToDigits(withoutReason(text)))) return null;
  return numberInSentence(text, asked.question, 'stated');
}

function readBare(reply: string, asked: Asked): Reading {
  const opening = openingLine(reply);
  const second = openingLine(reply.trimStart().slice(opening.length));
  // An answer alone on the first line is followed by its explanation, unless it heads a list of quantities.
  if (!/^1\.$|^- |[a-z]{2} /i.test(opening) && loneNumber(opening) && !loneNumber(second)) {
    return numberInSentence(opening, asked.question, 'stated');
  }

  const sentences = closingSentences(reply).filter((sentence) => !sentence.endsWith('?'));
  const hasDigits = /\d/.test(reply);
  // Beside other numbers, "nothing left" is a remark unless the question asks what is left.
  if (NONE_LEFT.test(sentences[0] ?? '') && !/\d/.test(sentences[0]!)) {
    if (hasDigits ? ASKS_REMAINDER.test(asked.question.slice(-300)) : wordsToDigits(reply) === reply) return '0';
  }
  const named = sentences.filter((sentence) => /\bis (?:the|my|our) (?:final |correct )?answer\b/.test(sentence));
  for (const sentence of [...named, ...reasonsLast(withoutClosingAside(sentences))]) {
    if (refuses(sentence)) return UNDECIDED;
    if (TAKES_STOCK.test(sentence) && refuses(reply.slice(-4000))) continue;
    if (hasDigits && !/\p{N}/u.test(sentence) && !concludes(sentence)) continue;
    const reading = numberInSentence(sentence, asked.question, 'bare');
    if (reading !== null) return reading;
  }
  return null;
}

/** A closing "This is because …" supports the sentence before it, which is therefore read first. */
function reasonsLast(sentences: string[]): string[] {
  const [closing, claim, ...earlier] = sentences;
  return closing && claim && EXPLAINS.test(closing) ? [claim, closing, ...earlier] : sentences;
}

/** Drops a check or note that follows the last conclusion. The sentences come last first. */
function withoutClosingAside(sentences: string[]): string[] {
  const conclusion = sentences.findIndex(concludes);
  const aside = sentences.slice(0, conclusion < 0 ? 3 : conclusion).findLastIndex((sentence) => ASIDE.test(sentence));
  return aside < 0 || aside === sentences.length - 1 ? sentences : sentences.slice(aside + 1);
}
