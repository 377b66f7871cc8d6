import { cellText } from '../../datasets/shapes/cells.ts';
import { fieldFinder, getter } from '../../datasets/shapes/columns.ts';
import { wholeNumber } from '../../datasets/shapes/numbers.ts';
import { RecordProblem } from '../../datasets/shapes/shape.ts';
import type { Fields } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { EXAMPLE_KEY_NAMES } from './prediction-columns.ts';

const findKeys = fieldFinder(EXAMPLE_KEY_NAMES);

/** A key as the import of a file stores it. */
export function tidyKey(key: string): string {
  return wholeNumber(key.trim());
}

/** Unless the submitter chose the column, every other that could be the key must agree with it. */
export function keyReader(column: string | null, isChosen: boolean): (fields: Fields) => string {
  if (column === null) return () => '';
  const get = getter(column);
  return (fields) => {
    const cell = get(fields);
    const key = typeof cell === 'string' ? cell : cellText(cell, column);
    for (const [other, value] of isChosen ? [] : findKeys(fields)) {
      if (typeof value !== 'string' || value === '' || tidyKey(value) === tidyKey(key)) continue;
      throw new RecordProblem(
        `${quote(column)} is ${quote(key)} but ${quote(other)} is ${quote(value)}. Set mapping.key to the one that is the key.`,
      );
    }
    return key;
  };
}
