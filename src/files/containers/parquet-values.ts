import type { SchemaElement, SchemaTree } from 'hyparquet';
import { parseJsonCell } from './json-value.ts';
import { Unreadable, type Value } from './record.ts';

export type Converter = (value: unknown) => Value;

const BINARY = new Unreadable('holds bytes that are not UTF-8 text. Store it as a string.');
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** In place of hyparquet's own, which pass over broken text and round the numbers in JSON. */
export const parsers = {
  stringFromBytes: (bytes?: Uint8Array): Value => (bytes ? decode(bytes) : null),
  jsonFromBytes(bytes?: Uint8Array): Value {
    const text = bytes ? decode(bytes) : null;
    return typeof text === 'string' ? ((parseJsonCell(`[${text}]`) as Value[] | undefined)?.[0] ?? null) : text;
  },
};

function decode(bytes: Uint8Array): Value {
  try {
    return utf8.decode(bytes);
  } catch {
    return BINARY;
  }
}

/**
 * Converts the values of a column. It takes the annotation off a decimal column, so that hyparquet hands over
 * whole numbers and not rounded doubles. Within a struct, whose leaves may differ, numbers are taken as doubles.
 */
export function takeOverColumn(column: SchemaTree): Converter {
  let leaf = column;
  while (leaf.children.length === 1 && leaf.children[0]) leaf = leaf.children[0];
  const { element } = leaf;
  const isDecimal = element.converted_type === 'DECIMAL' && element.type !== 'BYTE_ARRAY';
  if (isDecimal) element.converted_type = element.logical_type = undefined;
  const numberOf = isDecimal ? decimalText : floatText;

  return function convert(value): Value {
    if (typeof value === 'string' || typeof value === 'boolean' || value instanceof Unreadable) return value;
    if (value == null) return null;
    if (typeof value === 'number' || typeof value === 'bigint') return numberOf(value, element);
    if (value instanceof Uint8Array) return isDecimal ? decimalText(signed(value), element) : decode(value);
    if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? null;
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, convert);
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, convert(part)]));
  };
}

/** A 32-bit float is given with the fewest digits that name it: 0.1, not 0.10000000149. */
function floatText(value: number | bigint, { type }: SchemaElement): string | null {
  if (Number.isNaN(value)) return null;
  for (let digits = 1; type === 'FLOAT' && digits <= 9; digits++) {
    const short = Number(Number(value).toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

function decimalText(units: number | bigint, { scale = 0 }: SchemaElement): string {
  const digits = String(units < 0 ? -units : units).padStart(scale + 1, '0');
  return (units < 0 ? '-' : '') + (scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}

function signed(bytes: Uint8Array): bigint {
  return BigInt.asIntN(bytes.length * 8, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`));
}
