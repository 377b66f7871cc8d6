import { quote } from '../../platform/errors.ts';
import { type DecimalMark, plainNumber } from './numbers.ts';
import { RecordProblem, type Sample } from './shape.ts';

interface MarkOptions {
  given: DecimalMark | null;
  /** Whether the column is mostly numbers. */
  holdsNumbers: boolean;
  /** The input field that gives the mark, for messages. */
  option: string;
}

/** Tells each answer's decimal mark, going by the sampled `answers` of its column, and refuses one that is in doubt. */
export function markReader(answers: string[], sample: Sample, options: MarkOptions): (answer: string) => DecimalMark {
  const { given } = options;
  return given ? (answer) => givenMark(answer, sample, given) : markFinder(answers, sample, options);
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
  { holdsNumbers, option }: MarkOptions,
): (answer: string) => DecimalMark {
  const ambiguous = (answer: string, doubt: string): RecordProblem =>
    new RecordProblem(`The answer ${quote(answer)} ${doubt}. Set ${option} to POINT or COMMA.`);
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
