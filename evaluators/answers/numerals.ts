import Fraction from 'fraction.js';
import { stripMarkup } from './markup.ts';
import { SCALES } from './number-words.ts';

/** A number as a text gives it. */
export interface Numeral {
  /** The number without its currency, unit and separators. `findNumerals` reads it back to the same value. */
  text: string;
  value: Fraction;
  /** The decimal places written, which say how it may have been rounded. */
  places: number;
  percent: boolean;
  /** The word after it in the singular, or `dollar` for any currency. */
  unit: string;
  start: number;
  end: number;
}

// Beyond these a numeral is noise, and arithmetic on it would be slow.
const MAX_LENGTH = 200;
const MAX_EXPONENT = 400;

const GROUPED = String.raw`[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+(?![-/]))(?!\d)`;
const DECIMAL = String.raw`(?:${GROUPED}|\d+)(?:\.\d+)?|(?<![\w.])\.\d+`;
const NUMERAL = new RegExp(
  [
    String.raw`((?<![\w)%])-|\bnegative |(?<=^|\b(?:is|be|to) )minus )?(?:([$€£¥₹] ?)(-)?)?`,
    String.raw`(?:(\d+)(?: and | |-)(?=\d+\/\d))?`,
    String.raw`(\d{1,3}(?:\.\d{3})*,\d\d?(?![\d,])|${DECIMAL})`,
    String.raw`(?: ?\/ ?(-?(?:${DECIMAL}))|e([-+]?\d+)| ?[×x*] ?10\^\(?([-+]?\d+)\)?|(\.{3}))?`,
    String.raw`(?: (${[...SCALES.keys()].join('|')})s?\b|(k|m|bn?)\b)?`,
    String.raw`( ?%| per ?cent\b)?`,
  ].join(''),
  'gi',
);
const SCALE_LETTERS: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion', bn: 'billion' };
const DIGIT_ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** Strips markup and brings Unicode's digits, signs and fractions to ASCII. */
export function plainMath(text: string): string {
  const plain = stripMarkup(text)
    .replace(/\s{2,}|\t/g, ' ')
    .replace(/(?<=^|[=(] ?)[-−–] (?=\d)/g, '-');
  if (!/[^ -~\n]/.test(plain)) return plain;
  return plain
    .replace(/[¼-¾⅐-⅞]/g, ' $&')
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, '^$&')
    .normalize('NFKC')
    .replace(/[−–‐]/g, '-')
    .replace(/[⁄∕]/g, '/')
    .replaceAll('٫', '.')
    .replaceAll('٬', ',')
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/\s+/g, ' ');
}

/** The numerals of a plain text. Where a question counts in a scale ("how many dozen"), that word is a mere unit. */
export function findNumerals(text: string, countedIn?: string): Numeral[] {
  const numerals: Numeral[] = [];
  NUMERAL.lastIndex = 0;
  for (let match = NUMERAL.exec(text); match; match = NUMERAL.exec(text)) {
    const numeral = toNumeral(match, countedIn);
    if (numeral) numerals.push(numeral);
  }
  return numerals;
}

/** Exact equality, or a decimal of two places or more that is a repeating fraction correctly rounded. */
export function sameNumber(a: Pick<Numeral, 'value' | 'places'>, b: Pick<Numeral, 'value' | 'places'>): boolean {
  return a.value.equals(b.value) || roundsTo(a.value, b) || roundsTo(b.value, a);
}

/** A percentage as the share of one that it stands for. */
export function asShare(numeral: Numeral): Pick<Numeral, 'value' | 'places'> {
  return numeral.percent ? { value: numeral.value.div(100), places: numeral.places + 2 } : numeral;
}

export function singular(word: string): string {
  return word.toLowerCase().replace(/(?<=\w\w)s$/, '');
}

function toNumeral(match: RegExpExecArray, countedIn?: string): Numeral | null {
  const [all, sign, currency, innerSign, whole, written, divisor, power, tenPower, dots, word, letter, percent] = match;
  const exponent = Number(power ?? tenPower ?? 0);
  if (all.length > MAX_LENGTH || Math.abs(exponent) > MAX_EXPONENT) return null;

  const digits = /,\d\d?$/.test(written!) ? written!.replaceAll('.', '').replace(',', '.') : ungroup(written!);
  const period = dots ? /\.\d*?(\d+?)\1{2,}$/.exec(digits)?.[1] : undefined;
  let text = digits;
  let value = decimal(digits);
  let places = digits.includes('.') ? digits.length - digits.indexOf('.') - 1 : 0;

  if (divisor) {
    const below = decimal(ungroup(divisor));
    if (below.n === 0n) return null;
    value = value.div(below).add(BigInt(whole ?? 0));
    [text, places] = [`${whole ? `${whole} ` : ''}${digits}/${ungroup(divisor)}`, 0];
  } else if (period) {
    value = value.add(new Fraction(BigInt(period), (10n ** BigInt(period.length) - 1n) * 10n ** BigInt(places)));
    [text, places] = [`${digits}...`, 0];
  } else if (exponent !== 0) {
    const factor = 10n ** BigInt(Math.abs(exponent));
    value = exponent > 0 ? value.mul(factor) : value.div(factor);
    [text, places] = [`${digits}e${exponent}`, 0];
  }

  // Without a currency, 5m is a length and 5k a race.
  const scale = word?.toLowerCase() ?? (currency && letter ? SCALE_LETTERS[letter.toLowerCase()] : undefined);
  if (scale && scale !== countedIn) [text, value, places] = [`${text} ${scale}`, value.mul(SCALES.get(scale)!), 0];
  if (sign ?? innerSign) [text, value] = [`-${text}`, value.neg()];
  if (percent) text += '%';

  const end = match.index + all.length;
  const next = /^[ -]?([a-z]+|°)/i.exec(match.input.slice(end, end + 30))?.[1] ?? '';
  const unit = currency ? 'dollar' : percent ? 'percent' : singular(scale ?? letter ?? next);
  return { text, value, places, percent: percent !== undefined, unit, start: match.index, end };
}

function ungroup(digits: string): string {
  return digits.replace(/[, ]/g, '');
}

function decimal(digits: string): Fraction {
  const point = digits.indexOf('.');
  if (point < 0) return new Fraction(BigInt(digits));
  return new Fraction(BigInt(digits.replace('.', '')), 10n ** BigInt(digits.length - point - 1));
}

function roundsTo(exact: Fraction, rounded: Pick<Numeral, 'value' | 'places'>): boolean {
  if (rounded.places < 2 || rounded.value.n === 0n || !repeats(exact)) return false;
  return exact
    .sub(rounded.value)
    .abs()
    .lt(new Fraction(1n, 2n * 10n ** BigInt(rounded.places)));
}

function repeats(value: Fraction): boolean {
  let rest = value.d;
  while (rest % 2n === 0n) rest /= 2n;
  while (rest % 5n === 0n) rest /= 5n;
  return rest > 1n;
}

function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0)!;
  const zero = DIGIT_ZEROS.find((first) => code >= first && code < first + 10);
  return zero === undefined ? digit : String(code - zero);
}
