import { ERROR_TYPE_CODES, ERROR_TYPES, type ErrorType } from '../../../evaluators/labels.ts';
import { cellText, cellTexts, requireStructured } from '../../datasets/shapes/cells.ts';
import { fieldFinder, nameKey } from '../../datasets/shapes/columns.ts';
import { wholeNumber } from '../../datasets/shapes/numbers.ts';
import { RecordProblem } from '../../datasets/shapes/shape.ts';
import { listed } from '../../files/containers/bad-file.ts';
import { type Fields, isFields, type Value } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import type { VerdictInput } from './predictions.inputs.ts';
import { readFlag } from './read-flags.ts';

export const PART_NAMES = ['has_error', 'error_probability', 'first_wrong_step', 'error_types'];
export const VERDICT_NAMES = ['verdict', ...PART_NAMES];

const NO_STEP = -1;
const TYPES = new Map(
  [...ERROR_TYPE_CODES, ...ERROR_TYPES.map((type) => [type, type] as const)].map(([name, type]) => [
    nameKey(name),
    type,
  ]),
);

const findNested = fieldFinder(['verdict']);
const findParts = fieldFinder(PART_NAMES);

export function isMisnamedPart(column: string): boolean {
  const key = nameKey(column);
  const looksLikeOne = /(?:error|wrong|mistake).*(?:step|index|type|prob)|^prob(?!lem)|^(?:confidence|step)$/i.test(
    key,
  );
  return looksLikeOne && !PART_NAMES.map(nameKey).includes(key);
}

/** The verdict in a record's `verdict` object or in its own columns, with its step as the file counts it. */
export function readVerdict(fields: Fields): VerdictInput | null {
  const nested = requireStructured(findNested(fields)[0]?.[1] ?? null, 'verdict');
  if (nested === null || nested === '') return verdictIn(fields);
  if (!isFields(nested) || findParts(nested).length === 0)
    throw new RecordProblem(`"verdict" must be an object with some of ${listed(PART_NAMES)}.`);
  if (findParts(fields).some(([, value]) => value !== null && value !== ''))
    throw new RecordProblem('There is a "verdict" and also columns for its parts. Keep one or the other.');
  return verdictIn(nested);
}

function verdictIn(fields: Fields): VerdictInput | null {
  const found = findParts(fields);
  /** Undefined where the record lacks the field, and null where it is empty. */
  function part<Read>(name: string, read: (value: Value, column: string) => Read | null): Read | null | undefined {
    const [first, second] = found.filter(([column]) => nameKey(column) === nameKey(name));
    if (first && second) throw new RecordProblem(`${listed([first[0], second[0]])} name the same thing. Remove one.`);
    return first && read(first[1], first[0]);
  }
  const flag = part('has_error', readFlag);
  const errorProbability = part('error_probability', readProbability);
  const step = part('first_wrong_step', readStep);
  const errorTypes = part('error_types', readTypes);

  const firstWrongStep = step === NO_STEP ? null : step;
  // An empty step says "no error" only where it is the record's one way to say so.
  const stepTells = step != null || (step === null && flag === undefined);
  const hasError = flag ?? (stepTells ? firstWrongStep !== null : null);
  if (hasError !== null) return { hasError, errorProbability, firstWrongStep, errorTypes };
  if (errorProbability == null && !errorTypes?.length) return null;
  throw new RecordProblem('The verdict does not say whether there is an error. Give has_error or first_wrong_step.');
}

function readProbability(value: Value, column: string): number | null {
  const text = cellText(value, column);
  if (text === '') return null;
  // No probability has thousands, so a comma can only be its decimal mark.
  if (/^-?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
  throw new RecordProblem(`${quote(column)} holds ${quote(text)}. Write a number from 0 to 1.`);
}

function readStep(value: Value, column: string): number | null {
  const text = wholeNumber(cellText(value, column));
  if (text === '') return null;
  if (/^-?\d+$/.test(text)) return Number(text);
  throw new RecordProblem(`${quote(column)} holds ${quote(text)}. Write a step's number, or ${NO_STEP} for none.`);
}

function readTypes(value: Value, column: string): ErrorType[] | null {
  const cell = requireStructured(value, column);
  const names = cellTexts(cell, column).flatMap((text) => text.split(/[,;|]/).flatMap((name) => name.trim() || []));
  if (names.length === 0 && !Array.isArray(cell)) return null;
  return names.map((name) => {
    const type = TYPES.get(nameKey(name));
    if (type) return type;
    throw new RecordProblem(
      `${quote(name)} is no error type. Use ${[...ERROR_TYPES, ...ERROR_TYPE_CODES.keys()].join(', ')}.`,
    );
  });
}
