import { badFile, listed } from '../../files/containers/bad-file.ts';
import { MAX_COLUMNS } from '../../files/containers/limits.ts';
import { type Fields, isFields, Unreadable, type Value } from '../../files/containers/record.ts';
import { structured } from './cells.ts';
import type { Sample } from './shape.ts';

export type Getter = (fields: Fields) => Value;

/** Names match whatever their case, spaces, hyphens and underscores. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+|[:*]\s*$/g, '');
}

/** The file's columns that go by one of the names, in the order of the names. */
export function columnsNamed(sample: Sample, names: string[]): string[] {
  return names.flatMap((name) => {
    const matches = sample.columns.filter((column) => nameKey(column) === nameKey(name));
    if (sample.records.some((fields) => matches.filter((column) => column in fields).length > 1)) {
      throw badFile(
        `The columns ${listed(matches)} have the same name but for its spelling. Rename one, or name the right one in mapping.`,
      );
    }
    return matches.slice(0, 1);
  });
}

/** Finds a record's own fields that go by one of the names, so that one which the sample lacks is not missed. */
export function fieldFinder(names: string[]): (fields: Fields) => [column: string, value: Value][] {
  const keys = new Set(names.map(nameKey));
  const known = new Map<string, boolean>();
  const isNamed = (column: string): boolean => {
    const found = known.get(column) ?? keys.has(nameKey(column));
    if (known.size < MAX_COLUMNS) known.set(column, found);
    return found;
  };
  return (fields) =>
    Object.keys(fields)
      .filter(isNamed)
      .map((column) => [column, fields[column] ?? null]);
}

/** The file's own spelling of each name, or null unless it has them all. */
export function allColumns(sample: Sample, names: string[]): string[] | null {
  const columns = columnsNamed(sample, names);
  return columns.length === names.length ? columns : null;
}

export function hasPath(sample: Sample, path: string): boolean {
  return sample.columns.some((column) => nameKey(column) === nameKey(path)) || valuesAt(sample, path).length > 0;
}

/** The sample's values in a column, less the missing ones. */
export function valuesAt(sample: Sample, path: string): Value[] {
  return sample.records.map(getter(path)).filter((value) => value !== null && value !== '');
}

/** A dotted path leads through objects, lists and JSON in a cell, unless a column has that very name. */
export function getter(path: string): Getter {
  const whole = fieldGetter(path);
  if (!path.includes('.')) return whole;
  const steps = path.split('.').map(stepGetter);
  return (fields) => whole(fields) ?? steps.reduce<Value>((value, step) => step(value), fields);
}

function stepGetter(name: string): (value: Value) => Value {
  const field = fieldGetter(name);
  const inObject = (value: Value): Value => (isFields(value) ? field(value) : null);
  return (cell) => {
    const value = structured(cell);
    if (value instanceof Unreadable) return value;
    if (!Array.isArray(value)) return inObject(value);
    if (/^\d+$/.test(name)) return value[Number(name)] ?? null;
    return value.some(isFields) ? value.map(inObject) : null;
  };
}

function fieldGetter(name: string): Getter {
  const key = nameKey(name);
  return (fields) => {
    const spelling = Object.hasOwn(fields, name) ? name : Object.keys(fields).find((other) => nameKey(other) === key);
    return spelling === undefined ? null : (fields[spelling] ?? null);
  };
}
