import { FUNCTIONS } from './functions.ts';
import { Rejection } from './rejection.ts';

export interface Token {
  kind: 'number' | 'name' | 'symbol';
  /** A number is without its separators; `%` is a percent sign and `mod` the remainder. */
  text: string;
}

const MAX_LENGTH = 1000;
const TOKEN =
  /\s*(?:(\$ ?)?((?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d*)?|\.\d+)(e[-+]?\d+)?|(log(?:2|10)(?= ?\()|[a-z_]+)|(\S))/uy;
const SYMBOLS = '+-*/^%!(),√°';
const OPERAND = String.raw`(?:[\d($√]|\.\d|(?!(?:of|x|mod)(?![a-z]))[a-z])`;
// `20% (50)` and `20% - 3` hold a percentage; `20%3`, `20 % 3` and `20 % -3` a remainder.
const REMAINDER = new RegExp(String.raw`%(?=${OPERAND})|(?<= )%(?= ${OPERAND}| ?-${OPERAND})`, 'g');
// `2x + 3` holds a variable.
const TIMES = new RegExp(String.raw`(?<=[\d)%!.] ?)x(?= ?[\d($√.])|(?<= )x(?= -?${OPERAND})|\bof\b`, 'g');

export function tokenize(expression: string): Token[] {
  if (expression.length > MAX_LENGTH) throw new Rejection(`The expression is longer than ${MAX_LENGTH} characters.`);
  const text = plain(expression);
  const tokens: Token[] = [];
  /** For each open bracket, whether every comma in it divides arguments. */
  const dividing: boolean[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [, currency, digits, exponent = '', name, symbol] = match;
    if (digits) {
      // No number is written with a leading zero, so `1,000` is one number anywhere.
      const isList = dividing.at(-1) && !currency && !digits.includes(',0');
      const numbers = isList ? digits.split(',') : [digits.replaceAll(',', '')];
      for (const number of numbers.slice(0, -1))
        tokens.push({ kind: 'number', text: number }, { kind: 'symbol', text: ',' });
      tokens.push({ kind: 'number', text: numbers.at(-1) + exponent });
    } else if (name) {
      tokens.push({ kind: 'name', text: name });
    } else if (symbol === '=') {
      throw new Rejection('Give one expression, without "=". Equations cannot be solved.');
    } else if (symbol !== '$') {
      if (!SYMBOLS.includes(symbol!)) throw new Rejection(`Unexpected character ${JSON.stringify(symbol)}.`);
      if (symbol === '(') {
        dividing.push(endsInListFunction(tokens) && !hasSpacedComma(text, TOKEN.lastIndex));
      }
      if (symbol === ')') dividing.pop();
      const doubles = symbol === '/' && text[TOKEN.lastIndex] === '/';
      if (doubles) TOKEN.lastIndex++;
      tokens.push({ kind: 'symbol', text: doubles ? '//' : symbol! });
    }
  }
  return tokens;
}

/** Brings the many ways to write an operator to one. */
function plain(expression: string): string {
  return expression
    .replace(/[¼-¾⅐-⅞]/g, ' $&')
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, '^$&')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(["'`])(.*)\1$/, '$2')
    .replace(/= ?\??$/, '')
    .replace(/\b(?:math|numpy|np)\./g, '')
    .replace(/[−–—‐]/g, '-')
    .replace(/[×✕·⋅∗]|\\(?:times|cdot)/g, '*')
    .replace(/[÷⁄∕]|\\div/g, '/')
    .replace(/[€£¥₹]|\\\$/g, '$')
    .replace(/[[{]/g, '(')
    .replace(/[\]}]/g, ')')
    .replaceAll('**', '^')
    .replaceAll('π', ' pi ')
    .replace(TIMES, '*')
    .replace(REMAINDER, ' mod ');
}

function endsInListFunction(tokens: Token[]): boolean {
  const [before, name] = [tokens.at(-2), tokens.at(-1)?.text ?? ''];
  // After an operand, `mod` is the operator.
  if (name === 'mod' && before && before.text !== 'mod' && (before.kind !== 'symbol' || ')!%°'.includes(before.text)))
    return false;
  return FUNCTIONS.get(name)?.takesList ?? false;
}

/** Whoever divides these arguments with a comma and a space uses a bare comma for thousands. */
function hasSpacedComma(text: string, start: number): boolean {
  for (let at = start, depth = 0; at < text.length && depth >= 0; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')') depth--;
    else if (depth === 0 && text.startsWith(', ', at)) return true;
  }
  return false;
}
