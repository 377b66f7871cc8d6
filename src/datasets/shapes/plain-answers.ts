import { quote } from '../../platform/errors.ts';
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
  const markOf = given
    ? (answer: string) => givenMark(answer, sample, given)
    : markFinder(answers, sample, holdsNumbers);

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

/** Outside delimited text, `1.234` may be a typed number, whose point is never a thousands separator. */
function givenMark(answer: string, sample: Sample, given: DecimalMark): DecimalMark {
  const isPlain = /^-?\d+\.\d+$/.test(answer);
  return (isPlain && !sample.delimiter) || plainNumber(answer, 'COMMA') === null ? 'POINT' : given;
}

/** The mark under which alone the text is a number. */
function evidentMark(answer: string): DecimalMark | null {
  const isPoint = plainNumber(answer, 'POINT') !== null;
  return isPoint === (plainNumber(answer, 'COMMA') !== null) ? null : isPoint ? 'POINT' : 'COMMA';
}

function markFinder(
  answers: string[],
  { container, delimiter }: Sample,
  holdsNumbers: boolean,
): (answer: string) => DecimalMark {
  if (delimiter === undefined || delimiter === ',') {
    // Here `3,5` is as likely two answers as one. Only a spreadsheet is likely enough to mean 3.5 to ask.
    const asks = holdsNumbers && (container === 'xlsx' || delimiter === ',');
    return (answer) => {
      if (asks && answer.includes(',') && evidentMark(answer) === 'COMMA')
        throw ambiguous(answer, 'may have a decimal comma');
      return 'POINT';
    };
  }
  let fileMark = answers.map(evidentMark).find((mark) => mark !== null) ?? null;
  return (answer) => {
    const mark = evidentMark(answer);
    fileMark ??= mark;
    if (mark && mark !== fileMark) throw ambiguous(answer, 'has another decimal mark than the answers before it');
    if (plainNumber(answer, 'COMMA') === null) return 'POINT';
    if (fileMark) return fileMark;
    // Semicolons are what spreadsheets use where the comma is the decimal mark, so there a point is in doubt too.
    const inDoubt = answer.includes(',') || (delimiter === ';' && answer.includes('.'));
    if (inDoubt) throw ambiguous(answer, `could be ${plainNumber(answer, 'POINT')} or ${plainNumber(answer, 'COMMA')}`);
    return 'POINT';
  };
}

function ambiguous(answer: string, doubt: string): RecordProblem {
  return new RecordProblem(`The answer ${quote(answer)} ${doubt}. Set decimalMark to POINT or COMMA.`);
}
