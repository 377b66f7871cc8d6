import { sameNumber } from '../../answers/numerals.ts';
import { evaluate } from './expression.ts';
import { FUNCTIONS } from './functions.ts';
import { Rejection } from './rejection.ts';
import { settled, type Value } from './value.ts';

interface Call {
  thought: string;
  argument: string;
}

// A shot is a few lines; these keep a solution that is not one from taking long.
const MAX_EQUATIONS = 25;
const MAX_SIDE = 300;
const MAX_WORKING = 120;
const MAX_STARTS = 4;
const MAX_THOUGHT = 200;

const RESULT = /^\s*(-?[$€£]? ?-?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:(?: \d+)?\/\d+)?)( ?%)?/;
// The words after the result would repeat it.
const ENDS_IN_UNIT = /\p{L} ?$/u;
// A word, or a rate such as `miles/hour` or `/day`.
const WORD = /(?:\/ ?)?\p{L}[\p{L}'’]*(?:-\p{L}+)*(?:\.(?= [^A-Z]))?/gu;

/** The calculations that a worked solution writes out and gets right, in order. */
export function demonstrate(solution: string): Call[] {
  const calls: Call[] = [];
  let equations = 0;
  for (const sentence of solution.split(/\n|(?<=[.?!]) (?=[A-Z][a-z])/)) {
    const sides = sentence.split('=');
    let lead = sides[0]!;
    for (const [index, side] of sides.slice(1).entries()) {
      if (++equations > MAX_EQUATIONS) return calls;
      const result = RESULT.exec(side);
      const argument = result && confirmedWorking(sides[index]!, result);
      if (!argument) {
        lead += `=${side}`;
        continue;
      }
      // The thought comes before the observation, so it leaves out this result and any later one.
      const isLast = index === sides.length - 2;
      const rest = isLast && !ENDS_IN_UNIT.test(lead) ? side.slice(result[0].length) : '';
      calls.push({ thought: thought(lead.trimEnd() + rest, argument, result[1]!), argument });
      lead = side;
    }
  }
  return calls;
}

/** The longest calculation that ends a text and gives the stated result. */
function confirmedWorking(text: string, [, number, percent]: RegExpExecArray): string | null {
  const stated = valueOf(number!)?.fraction;
  if (!stated) return null;
  const places = /\.(\d+)$/.exec(number!)?.[1]!.length ?? 0;
  const readings = [{ value: stated, places }, ...(percent ? [{ value: stated.div(100), places: places + 2 }] : [])];

  const working = withoutWords(text.slice(-MAX_SIDE)).slice(-MAX_WORKING);
  for (const { index } of [...working.matchAll(/(?<![\w.,)])[\d(.a-z]|(?<=^|[:,] )-/g)].slice(0, MAX_STARTS)) {
    const argument = working.slice(index);
    if (!/[\d)%] ?[-+*/^(]|[a-z]\(|!/.test(argument)) continue;
    const value = valueOf(argument);
    if (value && readings.some((reading) => sameNumber({ value: settled(value), places: 0 }, reading))) return argument;
  }
  return null;
}

/** `$12/hour x 3 hours` becomes `12 * 3`. */
function withoutWords(text: string): string {
  return text
    .replace(/[−–]/g, '-')
    .replaceAll('÷', '/')
    .replace(/[$€£]/g, '')
    .replace(/×|(?<!\p{L})x(?= ?[\d(.])|(?<=%) of(?= [\d(.])/giu, (times) => (times.length > 1 ? ' *' : '*'))
    .replace(WORD, (word: string, at: number, all: string) =>
      FUNCTIONS.has(word) && all[at + word.length] === '(' ? word : '',
    )
    .replace(/\([ ,]*\)/g, '')
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\() | (?=\))/g, '')
    .trim();
}

function valueOf(expression: string): Value | null {
  try {
    return evaluate(expression);
  } catch (error) {
    if (error instanceof Rejection) return null;
    throw error;
  }
}

function thought(sentence: string, argument: string, result: string): string {
  const text = sentence.replace(/\s+/g, ' ').trim();
  const [answer] = numbersIn(result);
  const foretells = numbersIn(text).includes(answer!) && !numbersIn(argument).includes(answer!);
  if (foretells || text.length > MAX_THOUGHT || !/\p{L}{2}/u.test(text)) return `I need to work out ${argument}.`;
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

function numbersIn(text: string): number[] {
  return Array.from(text.replaceAll(',', '').matchAll(/\d+(?:\.\d+)?|\.\d+/g), Number);
}
