import { stem } from 'porter2';
import type { Passage } from '../../../evaluators/example.ts';

const TITLE_WEIGHT = 2;
const LONGEST_WORD = 64;

const STOP_WORDS = new Set(
  `a about after also am an and are as at be been being both but by can could did do does for from had has have he her
   him his how i if in into is it its me my no not of on or our s she so such t than that the their them then there these
   they this those to was we were what when where which while who whom whose why will with would you your`.split(/\s+/),
);

const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

/** Where spaces do not part words, each character and each pair of neighbours stands for one. */
function spaced(run: string): string {
  const characters = run.match(/\P{M}\p{M}*/gu) ?? [];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return ` ${[...characters, ...pairs].join(' ')} `;
}

function wordsOf(text: string): string[] {
  // Most text is plain ASCII, which needs none of the slower steps.
  const isAscii = /^[ -~\n]*$/.test(text);
  const words = isAscii
    ? text.toLowerCase().match(/[a-z0-9]+/g)
    : text
        .normalize('NFKD')
        .toLowerCase()
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
        .replace(UNSPACED, spaced)
        .match(WORD);
  return (words ?? []).filter((word) => word.length <= LONGEST_WORD);
}

const isTelling = (word: string): boolean => !STOP_WORDS.has(word);
const termOf = (word: string): string => (/^[a-z]+$/.test(word) ? stem(word) : word);

/** With repeats. A title counts double and keeps its stop words, so that "The Who" can be found. */
export function passageTerms({ title, text }: Passage): string[] {
  const titleWords = wordsOf(title ?? '').flatMap((word) => Array<string>(TITLE_WEIGHT).fill(word));
  return titleWords.concat(wordsOf(text).filter(isTelling)).map(termOf);
}

/** Without repeats. Stop words count only where there is nothing else. */
export function queryTerms(query: string): string[] {
  const words = wordsOf(query);
  return [...new Set((words.some(isTelling) ? words.filter(isTelling) : words).map(termOf))];
}
