import { stripMarkup } from './markup.ts';
import { indexOfLetter, letterAt, normalizeOption, optionsOf } from './options.ts';
import { type Asked, type Reading, type Scorer, UNDECIDED } from './scorer.ts';
import { closingSentences, concludes, openingLine, refuses, withoutReason } from './sentences.ts';
import { outlastsCut, type Statement } from './statements.ts';

/** A place where a text names an option. */
interface Mention {
  letter: string;
  start: number;
  end: number;
}

const LONE_LETTER = /^(?:option |choice )?[([]?([a-z])[)\]]?[.:]?$/i;
const POSITION = /^(?:option|choice) (?:number |#)?([1-9])\.?$/i;
const TICKED = /(?:[-–—:] ?yes\b|[✓✔✅])/i;
const CROSSED = /(?:[-–—:] ?no\b|[✗✘❌])/i;
const LABELLED = /^\(?([A-Za-z])[.):] +(.+)$/;
const LETTER =
  /[([]([A-Za-z])[)\]]|\b(?:[Oo]ption|[Cc]hoice|[Ll]etter) ([A-Za-z])\b(?!['’])|(?<![\w°'’.-])([A-Z])(?![\w'’+#-]|\.\w)|^([a-z])[.)]/g;
/** "A" and "I" are words when a word follows, but for these. */
const AFTER_LETTER = /^(?! +[a-z\d])|^ (?:or|and|is|as|because|since|seems|fits|matches|would be)\b/;
const OPENING = /^\W*(?:(?:either|both|probably|likely|most|clearly|therefore|definitely|the|option|choice)\W+)*$/i;
const ALTERNATIVE =
  /^\W*(?:or|and|,|\/|&|maybe|perhaps|possibly)(?:\W|maybe|perhaps|possibly|or|an?d?|the|answer is)*$/i;
const DENIED_BEFORE = /(?:\b(?:not|than|instead of|out|eliminate|unlike|nor|neither)|n['’]t)(?: be)?(?: an?| the)? $/i;
const DENIED_AFTER =
  /^\W*(?:(?:is|are) (?:not|wrong|incorrect|false|ruled out)|(?:is|does|can)n?['’]t|(?:does |can ?)not|incorrect|wrong)\b/i;
const ENDORSED_BEFORE =
  /\b(?:(?:correct|best|right) (?:option|choice|one|statement)(?: is|:| would be)|choose|pick|select|go with)[:\s]+(?:an? |the )?$/i;
const ENDORSED_AFTER =
  /^[^.]{0,80}?(?:\bis (?:the )?(?:correct|right|best|answer)\b(?! (?!answer|choice|option|one|because|since|as\b)[a-z])|[-:(—] ?correct\b)/i;

/** Reads an option's letter or its text, and reports the letter. */
export const choiceScorer: Scorer = {
  version: 1,
  accepts: (reference, question) => letterOf(reference, optionsOf(question)) !== null,
  canonical: (answer, question) => letterOf(answer, optionsOf(question)) ?? normalizeOption(answer),
  readStated,
  readBare,
  grade(answer, question) {
    const options = optionsOf(question);
    const chosen = options[indexOfLetter(answer)];
    const correct = question.references.some((reference) => {
      const letter = letterOf(reference, options);
      // Some datasets list one text twice.
      return (
        letter === answer || (letter !== null && chosen !== undefined && options[indexOfLetter(letter)] === chosen)
      );
    });
    return { correct, f1: Number(correct) };
  },
};

/** The letter of the option that a text names, where it holds nothing else. */
function letterOf(text: string, options: string[]): string | null {
  const trimmed = text.trim();
  const letter = LONE_LETTER.exec(trimmed)?.[1];
  if (letter && isOffered(letter, options)) return letter.toUpperCase();

  // An exact match comes first, as options may differ only in case.
  const wanted = normalizeOption(trimmed);
  const exact = options.indexOf(trimmed);
  const index = exact >= 0 ? exact : options.findIndex((option) => wanted !== '' && normalizeOption(option) === wanted);
  if (index >= 0) return letterAt(index);

  const [, label, rest] = LABELLED.exec(trimmed) ?? [];
  const labelled = label === undefined ? undefined : options[indexOfLetter(label)];
  return labelled !== undefined && normalizeOption(labelled) === normalizeOption(rest!) ? label!.toUpperCase() : null;
}

/** "Option 3" is the third, unless an option is itself 3. */
function letterAtPosition(text: string, options: string[]): string | null {
  const position = POSITION.exec(text)?.[1];
  if (!position || Number(position) > options.length || options.includes(position)) return null;
  return letterAt(Number(position) - 1);
}

function isOffered(letter: string, options: string[]): boolean {
  return options.length === 0 || indexOfLetter(letter) < options.length;
}

function readStated({ text, mayOpenWorking, cutOff }: Statement, asked: Asked): Reading {
  const options = optionsOf(asked);
  const plain = stripMarkup(text).trim();
  if (cutOff && !/^\(?[A-Z][.)](?:$| (?!or?\b)\w)/.test(plain) && !(/^[B-H]\b/.test(plain) && outlastsCut(plain)))
    return null;
  if (/^X\.?$/.test(plain)) return null;
  const claim = withoutReason(plain);
  const lone = letterOf(plain, options) ?? letterOf(claim, options) ?? letterAtPosition(claim, options);
  if (lone) return lone;

  const mentions = mentionsIn(claim, options);
  const [first] = mentions;
  if (first && OPENING.test(claim.slice(0, first.start))) {
    if (mayOpenWorking && /^ (?!or\b|and\b)[a-z]/.test(claim.slice(first.end))) return null;
    return hedges(first, mentions, claim) ? UNDECIDED : first.letter;
  }
  if (mayOpenWorking || cutOff) return null;
  return /^(?:none|neither)\b/i.test(claim) ? UNDECIDED : soleOption(mentions);
}

/** An endorsement outranks an opening letter, which outranks the last sentence that names an option. */
function readBare(reply: string, asked: Asked): Reading {
  const options = optionsOf(asked);
  const sentences = closingSentences(reply)
    .map(stripMarkup)
    .filter((sentence) => !sentence.endsWith('?'));
  for (const sentence of sentences) {
    const mentions = mentionsIn(sentence, options);
    const endorsed =
      mentions.find(({ start }) => ENDORSED_BEFORE.test(sentence.slice(Math.max(0, start - 40), start))) ??
      mentions.findLast(({ end }) => ENDORSED_AFTER.test(sentence.slice(end)));
    if (endorsed) return hedges(endorsed, mentions, sentence) ? UNDECIDED : endorsed.letter;
  }

  // A reply that goes through the options one by one chooses none by doing so.
  const isItem = (sentence: string): boolean => /^[-* ]*(?:Option )?\(?[A-Z][.):]/.test(sentence);
  const lists = sentences.filter(isItem).length > 1;
  const opening = stripMarkup(openingLine(reply)).trim();
  if (!lists && (isItem(opening) || letterOf(opening, options) || (sentences.length === 1 && POSITION.test(opening)))) {
    const reading = readStated(
      { text: opening, start: 0, enclosed: false, mayOpenWorking: false, cutOff: false },
      asked,
    );
    if (reading !== null) return reading;
  }

  const conclusion = sentences.find(concludes);
  for (const sentence of conclusion ? [conclusion, ...sentences] : sentences) {
    if (lists && isItem(sentence)) continue;
    if (refuses(sentence)) return UNDECIDED;
    const claim = withoutReason(sentence.split(/, (?:so|leaving|which leaves) /).at(-1)!);
    const reading = soleOption(mentionsIn(claim, options)) ?? soleOption(mentionsIn(sentence, options));
    if (reading !== null) return reading;
  }
  return lists ? soleTicked(sentences.filter(isItem), asked.question, options) : null;
}

/** The one item marked yes among items marked no. Under "Which is not …?" the marks could mean either. */
function soleTicked(items: string[], question: string, options: string[]): Reading {
  const [ticked, ...others] = items.filter((item) => !CROSSED.test(item));
  if (!ticked || others.length > 0 || !TICKED.test(ticked) || /\b(?:not|except)\b|n['’]t/i.test(question)) return null;
  const letter = /([A-Z])[.):]/.exec(ticked)![1]!;
  return isOffered(letter, options) ? letter : null;
}

/** The options that a text names and does not deny, in order. Letters, where there are any, outrank option texts. */
function mentionsIn(text: string, options: string[]): Mention[] {
  const texts = textMentions(text, options);
  const letters: Mention[] = [];
  for (const match of text.matchAll(LETTER)) {
    const letter = match.slice(1).join('').toUpperCase();
    const [start, end] = [match.index, match.index + match[0].length];
    const isWord = match[3] !== undefined && 'AI'.includes(letter) && !AFTER_LETTER.test(text.slice(end));
    const inOptionText = texts.some(
      (mention) => mention.start <= start && end <= mention.end && mention.end - mention.start > 1,
    );
    const isName =
      match[3] !== undefined &&
      /\b(?:[Vv]itamin|[Tt]ype|[Pp]oint|[Pp]lan|[Gg]roup|\d) $/.test(text.slice(Math.max(0, start - 10), start));
    if (isOffered(letter, options) && !isWord && !inOptionText && !isName) letters.push({ letter, start, end });
  }
  const stands = ({ start, end }: Mention): boolean =>
    !DENIED_BEFORE.test(text.slice(Math.max(0, start - 20), start)) && !DENIED_AFTER.test(text.slice(end, end + 40));
  const standing = letters.filter(stands);
  return standing.length > 0
    ? standing
    : texts.filter((mention) => stands(mention) && !letters.some(({ letter }) => letter === mention.letter));
}

function textMentions(text: string, options: string[]): Mention[] {
  const lower = text.toLowerCase().replaceAll('’', "'").replaceAll('−', '-');
  const found: Mention[] = [];
  options.map(normalizeOption).forEach((option, index) => {
    if (/^[a-z]?$/.test(option)) return;
    for (let start = lower.indexOf(option); start >= 0; start = lower.indexOf(option, start + option.length)) {
      const end = start + option.length;
      const joinsLeft = /(?:[\p{L}\d-]|\d[.,/])$/u.test(lower.slice(Math.max(0, start - 2), start));
      if (!joinsLeft && !/^(?:[\p{L}\d+#]|[.,/]\d)/u.test(lower.slice(end, end + 2)))
        found.push({ letter: letterAt(index), start, end });
    }
  });
  // "dark red" does not also name "red".

  const longest: Mention[] = [];
  for (const mention of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (mention.end > (longest.at(-1)?.end ?? 0)) longest.push(mention);
  }
  return longest;
}

function hedges(chosen: Mention, mentions: Mention[], text: string): boolean {
  return mentions.some((other) => {
    if (other.letter === chosen.letter) return false;
    const gap = text.slice(Math.min(chosen.end, other.end), Math.max(chosen.start, other.start));
    // In "C, A is too warm" the second letter starts a clause of its own.
    if (/^(?:,|, and) $/.test(gap) && /^ (?:is|are|was|does|has)\b/.test(text.slice(other.end))) return false;
    return gap.length < 100 && (ALTERNATIVE.test(gap) || /\bor(?: maybe| perhaps| possibly)? $/.test(gap));
  });
}

function soleOption(mentions: Mention[]): Reading {
  const letters = new Set(mentions.map(({ letter }) => letter));
  return letters.size > 1 ? UNDECIDED : (mentions[0]?.letter ?? null);
}
