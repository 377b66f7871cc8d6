import { quote } from '../../platform/errors.ts';
import { LETTERS } from './choices.ts';
import { wholeNumber } from './numbers.ts';
import { type Parts, RecordProblem } from './shape.ts';

/** The index of the choice that an answer names, or -1. */
type Reading = (answer: string, parts: Parts) => number;

const BRACKETED = /^\(([A-Z])\)$/;

const byLabel: Reading = (answer, { labels }) => labels.indexOf(wholeNumber(answer));
const byLetter: Reading = (answer) => LETTERS.indexOf(/^\(?([a-z])[).]?$/i.exec(answer)?.[1]?.toUpperCase() ?? '?');
const fromZero: Reading = (answer) => (/^\d+(\.0+)?$/.test(answer) ? Number(answer) : -1);
const fromOne: Reading = (answer, parts) => fromZero(answer, parts) - 1;
const byText: Reading = (answer, { choices }) => {
  const loose = (text: string): string => wholeNumber(text).toLowerCase();
  return choices.includes(answer) ? choices.indexOf(answer) : choices.map(loose).indexOf(loose(answer));
};

/**
 * Turns answers into letters. `2` may be a choice's text, its label, or its place counted from 0 or from 1,
 * so the reading is the one that fits most of the sample; where several fit as well, they must agree.
 */
export function choiceAnswerReader(sample: Parts[]): (answer: string, parts: Parts) => string {
  const readings = bestReadings(sample.filter((parts) => parts.choices.length > 0));
  return (answer, parts) => {
    const { choices } = parts;
    if (choices.length < 2 || choices.length > LETTERS.length) {
      throw new RecordProblem(`A question takes 2 to ${LETTERS.length} choices, but this one has ${choices.length}.`);
    }
    const indexes = (BRACKETED.test(answer) ? [byLetter] : readings).map((read) => read(answer, parts));
    const letters = [...new Set(indexes.filter((index) => index in choices).map((index) => LETTERS.charAt(index)))];
    if (letters.length === 1) return letters.join('');
    throw new RecordProblem(
      letters.length === 0
        ? `The answer ${quote(answer)} names none of its ${choices.length} choices in the way that the file's ` +
            'other answers do. Write every answer as a letter, or set mapping.choices to [] if they are not choices.'
        : `The answer ${quote(answer)} could mean choice ${letters.join(' or ')}. ` +
            `Write the answers as letters in brackets, such as (${letters[0]}).`,
    );
  };
}

function bestReadings(sample: Parts[]): Reading[] {
  const readings = [byLabel, byLetter, byText, fromZero, fromOne];
  const fits = readings.map(
    (read) => sample.filter((parts) => parts.references.every((answer) => read(answer, parts) in parts.choices)).length,
  );
  const best = readings.filter((_, index) => fits[index] === Math.max(...fits));
  if (sample.length === 0) return best;
  if (best.includes(byLabel)) return best.filter((read) => read !== fromZero && read !== fromOne);
  // An index into a plain list counts from 0, as MMLU's does.
  const isPlainList = sample.every((parts) => parts.labels.length === 0);
  return isPlainList && best.includes(fromZero) ? best.filter((read) => read !== fromOne) : best;
}
