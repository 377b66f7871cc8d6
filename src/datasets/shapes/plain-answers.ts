import { quote } from '../../platform/errors.ts';
import { markReader } from './decimal-mark.ts';
import { type DecimalMark, plainNumber } from './numbers.ts';
import { RecordProblem, type Sample } from './shape.ts';

const VERDICTS = new Map([
  ['true', 'yes'],
  ['yes', 'yes'],
  ['false', 'no'],
  ['no', 'no'],
]);
/** How a spreadsheet saves a long number to CSV, with only its first six digits. */
const SHORTENED = /^-?\d[.,]\d{4,5}E\+[1-9]\d$/;

/** How accountants write a negative number. */
const DEBIT = /^(\(\d+(\.\d+)?\)|\d[\d.,]*-)$/;

export function verdictOf(text: string): string | undefined {
  return text.length > 5 ? undefined : VERDICTS.get(text.toLowerCase());
}

/**
 * Puts answers in the one form that every container then agrees on. The column decides, not the cell:
 * among numbers `2.0` is 2 and among verdicts `True` is yes, but among names they are a version and a title.
 */
export function plainAnswerReader(
  answers: string[],
  sample: Sample,
  given: DecimalMark | null,
): (answer: string) => string {
  const mostly = (test: (answer: string) => unknown): boolean => 2 * answers.filter(test).length >= answers.length;
  const holdsVerdicts = mostly(verdictOf);
  const holdsNumbers = mostly((answer) => plainNumber(answer, 'POINT') ?? plainNumber(answer, 'COMMA'));
  const markOf = markReader(answers, sample, { given, holdsNumbers, option: 'decimalMark' });

  return (answer) => {
    if (holdsVerdicts || answer === 'TRUE' || answer === 'FALSE') return verdictOf(answer) ?? answer;
    if (/^\d+$/.test(answer)) return answer;
    if (sample.delimiter && SHORTENED.test(answer)) {
      throw new RecordProblem(
        `The answer ${quote(answer)} is a long number that a spreadsheet has rounded. ` +
          'Format the column as text and enter all of its digits.',
      );
    }
    if (holdsNumbers && DEBIT.test(answer)) {
      throw new RecordProblem(
        `The answer ${quote(answer)} may be negative. Write it bare, or with a minus sign in front.`,
      );
    }
    const mark = markOf(answer);
    return mark === 'COMMA' || holdsNumbers ? (plainNumber(answer, mark) ?? answer) : answer;
  };
}
