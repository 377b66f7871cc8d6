import { parseJsonCell } from '../../files/containers/json-value.ts';
import { Unreadable, type Value } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { RecordProblem } from './shape.ts';

const QUOTED = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"/gs;

/** A cell without its padding and with plain line ends; '' for a missing one. */
export function cellText(value: Value, column: string): string {
  if (typeof value === 'string') return (value.includes('\r') ? value.replace(/\r+\n?/g, lineFeeds) : value).trim();
  if (value === null) return '';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value instanceof Unreadable) throw new RecordProblem(`${quote(column)} ${value.reason}`);
  const names = Object.keys(value);
  const part = Array.isArray(value)
    ? '0'
    : (['content', 'text'].find((name) => names.includes(name)) ?? names[0] ?? 'text');
  throw new RecordProblem(
    `${quote(column)} holds ${Array.isArray(value) ? 'a list' : 'an object'} where text should be. ` +
      `In mapping, name another column or a part of this one, such as ${quote(`${column}.${part}`)}.`,
  );
}

/** Windows turns a CRLF inside a cell into CR CR LF. */
function lineFeeds(lineEnds: string): string {
  return lineEnds.endsWith('\n') ? '\n' : '\n'.repeat(lineEnds.length);
}

/** The texts in a cell that may hold a list, less the empty ones. */
export function cellTexts(value: Value, column: string): string[] {
  const texts = Array.isArray(value) ? value.map((item) => cellText(item, column)) : [cellText(value, column)];
  return texts.includes('') ? texts.filter((text) => text !== '') : texts;
}

/** A list or object that a table holds as text, written as JSON or by Python. Any other value stays as it is. */
export function structured(value: Value): Value {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  const text = value.trim();
  return parseJsonCell(text) ?? parseJsonCell(text.replace(QUOTED, inDoubleQuotes)) ?? value;
}

function inDoubleQuotes(quoted: string, inSingleQuotes: string | undefined): string {
  const escapes: Record<string, string> = { "\\'": "'", '"': '\\"', '\\x': '\\u00' };
  return `"${(inSingleQuotes ?? quoted.slice(1, -1)).replace(/\\.|"/gs, (found) => escapes[found] ?? found)}"`;
}

/** For a column that must hold lists or objects, in which text that only looks like one is a fault. */
export function requireStructured(value: Value, column: string): Value {
  const parsed = structured(value);
  if (typeof parsed !== 'string' || !/^\s*(\[\s*['"]|\{\s*['"])/.test(parsed)) return parsed;
  throw new RecordProblem(`${quote(column)} holds ${quote(parsed)}, which is not valid JSON. Write it as ["a", "b"].`);
}
