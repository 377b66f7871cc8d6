import { isUtf8 } from 'node:buffer';
import { types } from 'node:util';
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { parseJsonCell } from './json-value.ts';
import { Unreadable, type Value } from './record.ts';

export type Converter = (value: unknown) => Value;

const BINARY = new Unreadable('holds bytes that are not UTF-8 text. Store it as a string.');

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
    if (typeof value === 'string' || typeof value === 'boolean') return value;
    if (value == null) return null;
    if (typeof value === 'number' || typeof value === 'bigint') return numberOf(value, element);
    if (types.isUint8Array(value)) return isDecimal ? decimalText(signed(value), element) : textOrBinary(value);
    if (types.isMap(value)) return jsonValue(convert(value.get('json')));
    if (types.isDate(value)) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? null;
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

function textOrBinary(bytes: Uint8Array): Value {
  return isUtf8(bytes) ? Buffer.from(bytes).toString() : BINARY;
}

function jsonValue(text: Value): Value {
  const list = typeof text === 'string' ? parseJsonCell(`[${text}]`) : undefined;
  return Array.isArray(list) ? (list[0] ?? null) : text;
}
