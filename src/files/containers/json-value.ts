import { MAX_NESTING } from './limits.ts';
import type { Value } from './record.ts';

export interface ScannedValue {
  /** The value with its numbers put in quotes, so that `JSON.parse` keeps their digits. */
  json: string;
  /** Where the value ends in the text, or what stopped the scan before that. */
  end: number | 'unfinished' | 'too deep';
  /** How many fields the outermost object is written with. */
  members: number;
}

const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN/y;
const END_OF_WORD = /[\s,\]}]/g;

/** Finds the end of the JSON value at `start`. Checking its grammar is left to `JSON.parse`. */
export function scanValue(text: string, start: number): ScannedValue {
  let json = '';
  let copied = start;
  let depth = 0;
  let members = 0;
  let at = start;
  let end: ScannedValue['end'] = 'unfinished';
  let limit = text.length;
  const isWord = !'{["'.includes(text.charAt(start));
  if (isWord) {
    END_OF_WORD.lastIndex = start + 1;
    limit = END_OF_WORD.exec(text)?.index ?? start;
    if (limit > start) end = limit;
  }
  while (at < limit) {
    const character = text.charAt(at);
    if (character === '"') {
      at = endOfString(text, at);
      if (at > text.length) break;
    } else if ((character >= '0' && character <= '9') || character === '-' || character === 'N') {
      NUMBER.lastIndex = at;
      const number = NUMBER.exec(text)?.[0];
      // Python writes a missing number as NaN.
      if (number) json += text.slice(copied, at) + (number === 'NaN' ? 'null' : `"${number}"`);
      at += number?.length ?? 1;
      if (number) copied = at;
    } else {
      at++;
      if (character === '{' || character === '[') depth++;
      else if (character === '}' || character === ']') depth--;
      else if (character === ':' && depth === 1) members++;
    }
    if (depth > MAX_NESTING) end = 'too deep';
    else if (depth === 0 && !isWord) end = at;
    else continue;
    break;
  }
  return { json: json + text.slice(copied, at), end, members };
}

/** Just after the closing quote, or beyond the text if there is none. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charAt(before) === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length + 1;
}

/** A list or object written as JSON inside a cell, or undefined if the text is not that. */
export function parseJsonCell(text: string): Value | undefined {
  const { json, end } = scanValue(text, 0);
  try {
    return end === text.length ? (JSON.parse(json) as Value) : undefined;
  } catch {
    return undefined;
  }
}
