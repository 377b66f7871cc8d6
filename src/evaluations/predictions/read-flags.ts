import { cellText } from '../../datasets/shapes/cells.ts';
import { fieldFinder } from '../../datasets/shapes/columns.ts';
import { wholeNumber } from '../../datasets/shapes/numbers.ts';
import { verdictOf } from '../../datasets/shapes/plain-answers.ts';
import { RecordProblem } from '../../datasets/shapes/shape.ts';
import type { Fields, Value } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';

const FLAG_NAMES = ['truncated', 'is_truncated'];
const REASON_NAMES = ['finish_reason', 'stop_reason', 'done_reason'];
export const TRUNCATION_NAMES = [...FLAG_NAMES, ...REASON_NAMES];

const TOKEN_LIMIT = /^(?:(?:model_?)?length|max_?(?:output_?|new_?)?tokens)$/i;

const findFlags = fieldFinder(FLAG_NAMES);
const findReasons = fieldFinder(REASON_NAMES);

/** Null for an empty cell. */
export function readFlag(value: Value, column: string): boolean | null {
  const text = wholeNumber(cellText(value, column));
  if (text === '') return null;
  if (text === '1' || text === '0') return text === '1';
  const word = verdictOf(text);
  if (word) return word === 'yes';
  throw new RecordProblem(`${quote(column)} holds ${quote(text)}. Write true, false, 1 or 0.`);
}

export function isTruncated(fields: Fields): boolean {
  return (
    findFlags(fields).some(([column, value]) => readFlag(value, column)) ||
    findReasons(fields).some(([column, value]) => TOKEN_LIMIT.test(cellText(value, column)))
  );
}
