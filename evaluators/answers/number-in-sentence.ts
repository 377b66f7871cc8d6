import { boldPassages } from './markup.ts';
import { wordsToDigits } from './number-words.ts';
import { asShare, findNumerals, type Numeral, plainMath, sameNumber, singular } from './numerals.ts';
import { type Reading, UNDECIDED } from './scorer.ts';
import { withoutReason } from './sentences.ts';

/** A numeral among its neighbours. */
interface Mention extends Numeral {
  /** The text back to the previous numeral. */
  before: string;
  /** The text up to the next numeral. */
  after: string;
}

/** Whether the reply marks the sentence as its answer. */
type Kind = 'stated' | 'bare';

const LIST_MARK = /^[#* ]*(?:step \d+\b[:.]?|\d+[.)](?= +[*A-Za-z]))|^[-•*] (?=\S)/i;
const OPENING =
  /^[\s"“'([~≈]*(?:(?:about|approximately|around|roughly|exactly|therefore|indeed|just|still|probably|likely|either|equal to),? )*$/i;
const EQUATION = /^(?:[^,(]|(?<=\d),(?=\d)|\((?![a-z]|[^()]*=))*[=≈]/;
const INFERENCE =
  /,? (?:so(?! that)|therefore|thus|hence|which (?:means|rounds)|rounded (?:up |down )?to(?= \S+(?: \w+)?\.?$)) /;
const NAMED_BY = /(?:\b(?:step|option|part|case|method|equation) |[a-z_#]|\d:)$/i;
const NEGATED_BY = /\b(?:not|isn['’]t|instead of|rather than) $/i;
const OPERATOR_BEFORE = /(?:[+×÷*^√±/]|[\w)%] ?- |[\w)%]-|\d x |\d (?:plus|minus|times|divided by) )[ (]*$/;
const OPERATOR_AFTER =
  /^[ )]*(?:[+×÷*^√π]|[-/x] ?[\d($]|\/ ?[√π]|(?:plus|minus|times|divided by) \$?\d)|^(?:[xyn]\b|[:.]\d)/;
const PRECISION = /^ (?:decimal|significant|d\.?p\b)/;
const ALTERNATIVE =
  /^(?: ?[a-z°]+){0,2}(?: if [a-z ]+)?[,.]? \(?(?:(?:or|but)(?:,? (?:maybe|perhaps|possibly|it|could|might|may|also|be|is|the|answer))+|or|maybe|perhaps|possibly),? $/i;
const RESTATED = /^(?: ?[a-z°]+){0,3},? \(?or (?:about|approximately|roughly|around) $/i;
const CIRCUMSTANCE =
  /\b(?:for|in|after|before|over|per|on|during|within|among|between|from|across|than|all|each|every|if|when|day|week|month|year|out of|(?:of|to) (?:the|his|her|their))(?: (?:the|a|an|his|her|their|these|those|first|next|last|remaining|other|entire))* $/i;
/** Where a question has one of these, "three quarters" counts things. Elsewhere it is a fraction. */
const COINS = /\b(?:(?<!three[- ])quarters|coins?|dimes?|nickels?|cents?|change)\b/i;
/** How many of the smaller unit make the larger, for "5 dollars and 50 cents". */
const SUBUNITS = new Map(
  Object.entries({ 'dollar cent': 100, 'hour minute': 60, 'minute second': 60, 'feet inche': 12 }),
);

/** The number that one sentence gives as its result. A stated answer that opens with a number means that one. */
export function numberInSentence(sentence: string, question: string, kind: Kind): Reading {
  const written = plainMath(kind === 'bare' ? sentence.replace(LIST_MARK, '') : sentence);
  const plain = wordsToDigits(
    written.replace(/(?<=\bthree) (?=quarters)/i, (space) => (COINS.test(question) ? space : '-')),
  );
  const direct =
    kind === 'stated' &&
    OPENING.test(plain.slice(0, findNumerals(plain)[0]?.start)) &&
    !EQUATION.test(withoutReason(plain));
  const text = direct ? withoutReason(plain) : decidingClause(plain);
  const all = mentionsIn(text, question);
  const usable = all.filter((mention) => isResult(mention, text));
  // "The answer is 9 × 2" has not been worked out, and no earlier number may stand in for it.
  if (direct && all.length > 0 && usable[0] !== all[0]) return UNDECIDED;
  if (usable.length === 0) return null;

  const chosen =
    direct && !opensWithSubject(usable, question)
      ? leading(usable, question)
      : choose(usable, text, sentence, question, kind);
  if (chosen === UNDECIDED) return chosen;
  if (!chosen) return null;

  const index = all.indexOf(chosen);
  for (const [first, second] of [all.slice(Math.max(0, index - 1), index + 1), all.slice(index, index + 2)]) {
    if (!first || !second) continue;
    if (hedges(first, second, direct)) return UNDECIDED;
    const subunits = SUBUNITS.get(`${first.unit} ${second.unit}`);
    if (subunits && /^(?: [a-z]+)?,?(?: and)? $/i.test(first.after)) {
      const total = first.value.add(second.value.div(subunits));
      return total.toString().includes('(') ? total.toFraction(true) : total.toString();
    }
  }
  return chosen.text;
}

/** The result follows a sentence's last "so" and precedes its "because", where a number stands there. */
function decidingClause(text: string): string {
  const inference = text.split(INFERENCE).findLast((part) => /\d/.test(part)) ?? text;
  return inference.split(/ (?:because|since|given that) /).find((part) => /\d/.test(part)) ?? inference;
}

/** In "Answer: 10 pens cost $12" the first number only repeats the question. */
function opensWithSubject([first, second]: Mention[], question: string): boolean {
  if (!first || !second || !/^(?: [a-z]+){2,} $/.test(first.after) || CIRCUMSTANCE.test(second.before)) return false;
  return !askedUnits(question).includes(first.unit) && isAmong(givensOf(question), first);
}

function givensOf(question: string): Numeral[] {
  return findNumerals(wordsToDigits(plainMath(question.slice(-2000))));
}

function isAmong(numerals: Numeral[], { value, unit }: Numeral): boolean {
  return numerals.some((other) => other.unit === unit && other.value.equals(value));
}

/** The first number, but of "4 apples and 6 pears" the one that was asked for. */
function leading(usable: Mention[], question: string): Mention | typeof UNDECIDED {
  const [first, second] = usable as [Mention, ...Mention[]];
  if (!second || SUBUNITS.has(`${first.unit} ${second.unit}`) || !/^(?: [a-z]+){1,3} and $/.test(first.after))
    return first;
  const units = askedUnits(question);
  const asked = [first, second].filter(({ unit }) => units.includes(unit));
  return asked.length === 1 ? asked[0]! : UNDECIDED;
}

function mentionsIn(text: string, question: string): Mention[] {
  const countedIn = /dozen|hundred|thousand|illion/i.test(text)
    ? /\b(?:many|in) (dozen|hundred|thousand|[mb]illion)s?\b/i.exec(question)?.[1]?.toLowerCase()
    : undefined;
  const numerals = findNumerals(text, countedIn);
  return numerals.map((numeral, index) => ({
    ...numeral,
    before: text.slice(numerals[index - 1]?.end ?? 0, numeral.start),
    after: text.slice(numeral.end, numerals[index + 1]?.start),
  }));
}

/** Operands, labels, clock times and denied numbers are not results. */
function isResult({ start, end, before, after, unit }: Mention, text: string): boolean {
  const left = text.slice(Math.max(0, start - 20), start);
  const named =
    NAMED_BY.test(left) && !(left.endsWith(' ') && unit === 'dollar') && !/\b(?:US|USD|Rs?|A|C|HK|NZ)$/.test(left);
  return (
    !named &&
    !PRECISION.test(after) &&
    !NEGATED_BY.test(before) &&
    !OPERATOR_BEFORE.test(left) &&
    !OPERATOR_AFTER.test(text.slice(end))
  );
}

/** Narrows the candidates by one sign after another, passing over a sign that would leave none. */
function choose(usable: Mention[], text: string, sentence: string, question: string, kind: Kind): Mention | null {
  const isCircumstance = (mention: Mention): boolean => CIRCUMSTANCE.test(mention.before);
  if (usable.length === 1 && !isCircumstance(usable[0]!) && /\p{N}/u.test(sentence)) return usable[0]!;

  const givens = givensOf(question);
  const isGiven = (mention: Mention): boolean => givens.some(({ value }) => value.equals(mention.value));
  const units = askedUnits(question);
  const isAskedFor = (mention: Mention): boolean => units.includes(mention.unit);
  const inWords = !/\p{N}/u.test(sentence);
  const saysNothingNew = (mention: Mention): boolean =>
    isGiven(mention) && !isAskedFor(mention) && (inWords || isCircumstance(mention));
  if (kind === 'bare' && usable.every(saysNothingNew) && sentence.split(' ').length > 3) return null;

  const inParentheses = ({ start }: Mention): boolean => text.lastIndexOf('(', start) > text.lastIndexOf(')', start);
  const bold = boldPassages(sentence).flatMap((passage) => findNumerals(plainMath(passage)));
  const written = findNumerals(plainMath(sentence));
  const lastEquated = usable.findLast((mention) => /[=≈] *$/.test(mention.before) && !inParentheses(mention));
  const signs: ((mention: Mention) => boolean)[] = [
    (mention) => !inParentheses(mention),
    (mention) => bold.some(({ value }) => value.equals(mention.value)),
    (mention) => mention === lastEquated,
    (mention) => !isAmong(givens, mention),
    isAskedFor,
    (mention) => mention.start < withoutReason(text).length,
    (mention) => !isCircumstance(mention),
    (mention) => !isGiven(mention),
    (mention) => written.some(({ value }) => value.equals(mention.value)),
    (mention) => !/\bor (?:[a-z]+ )?$/.test(mention.before),
    (mention) =>
      /\btotal(?: of| is)? $/i.test(mention.before) || /^(?: \w+)? (?:in total|in all|altogether)/.test(mention.after),
  ];
  let candidates = usable;
  for (const sign of signs) {
    const kept = candidates.filter(sign);
    if (kept.length > 0) candidates = kept;
  }
  return candidates.at(-1)!;
}

function askedUnits(question: string): string[] {
  const ending = question.slice(-300);
  const counted = [...ending.matchAll(/\bhow many (?:more |fewer |total )?(\w+)|\bin (\w+s)[,?]/gi)].at(-1);
  if (counted) return [singular(counted[1] ?? counted[2]!)];
  if (/\bwhat (?:is the )?percent/i.test(ending)) return ['percent'];
  return /\bhow much\b/i.test(ending) && /\$|dollar/.test(question) ? ['dollar'] : [];
}

/** "5 or 6" hedges; "0.5 or 50%" and "120 minutes or 2 hours" say one thing twice. */
function hedges(first: Mention, second: Mention, direct: boolean): boolean {
  if (sameNumber(first, second) || sameNumber(asShare(first), asShare(second)) || RESTATED.test(first.after))
    return false;
  if (first.after === ' and ' && /\bbetween $/i.test(first.before)) return true;
  if (first.after === ' to ' && (direct || /\b(?:is|be|about|around) $/.test(first.before))) return true;
  if (direct && /^(?:,| and) $/.test(first.after) && /^(?:\W*|,? and )$/.test(second.after)) return true;
  const hasUnit = (mention: Mention): boolean =>
    !/^(?:|or|but|if|depending|maybe|perhaps|possibly)$/.test(mention.unit);
  return ALTERNATIVE.test(first.after) && !(hasUnit(first) && hasUnit(second) && first.unit !== second.unit);
}
