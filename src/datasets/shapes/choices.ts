import { type Fields, isFields, type Value } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { cellText, requireStructured } from './cells.ts';
import { getter, nameKey } from './columns.ts';
import { type Parts, RecordProblem, type Sample } from './shape.ts';

export const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

type Choices = Pick<Parts, 'choices' | 'labels'>;

const CHOICE_COLUMN = /^(?:(?:choice|option|answer|ending)([a-z]|\d\d?)|([a-z]))$/;
const LETTERED = /^\(?([A-Z])\)\s*(?=\S)/;

function labelOf(column: string): string {
  const match = CHOICE_COLUMN.exec(nameKey(column));
  return (match?.[1] ?? match?.[2] ?? '').toUpperCase();
}

/** The column that lists the choices, or else a run of columns such as A, B, C or option1, option2. */
export function choiceColumns(sample: Sample, list: string | undefined): string[] {
  if (list !== undefined) return [list];
  const numbers = Array.from(LETTERS, (_, index) => String(index));
  for (const labels of [LETTERS.split(''), numbers, numbers.slice(1)]) {
    const columns = labels.map((label) => sample.columns.find((column) => labelOf(column) === label));
    const gap = columns.indexOf(undefined);
    const run = (gap < 0 ? columns : columns.slice(0, gap)) as string[];
    // answer1, answer2 are as often several right answers as they are choices.
    if (run.length >= 2 && !/^answer\d/.test(nameKey(run[0] ?? ''))) return run;
  }
  return [];
}

export function choicesReader(columns: string[]): (fields: Fields) => Choices {
  const [first] = columns;
  if (first === undefined) return () => ({ choices: [], labels: [] });
  if (columns.length === 1) {
    const get = getter(first);
    return (fields) => listedChoices(requireStructured(get(fields), first), first);
  }
  const labels = columns.map((column) => labelOf(column) || column);
  const getters = columns.map((column) => ({ column, get: getter(column) }));
  return (fields) => ({
    choices: withoutGaps(getters.map(({ column, get }) => cellText(get(fields), column))),
    labels,
  });
}

/** A list of texts or of {text, label}, ARC's {text: [..], label: [..]}, or texts by label. */
function listedChoices(cell: Value, column: string): Choices {
  let texts: Value[] = [];
  let labels: Value[] = [];
  if (Array.isArray(cell)) {
    texts = cell.map((item) => (isFields(item) ? (item.text ?? item) : item));
    labels = cell.filter(isFields).map((item) => item.label ?? null);
  } else if (isFields(cell)) {
    texts = Array.isArray(cell.text) ? cell.text : Object.values(cell);
    labels = Array.isArray(cell.text) ? [cell.label ?? []].flat() : Object.keys(cell);
  } else if (cellText(cell, column) !== '') {
    throw new RecordProblem(
      `${quote(column)} holds ${quote(cellText(cell, column))}, which is no list. Write the choices as ["a", "b"] ` +
        'or give each a column; set mapping.choices to [] if they are not choices.',
    );
  }
  const choices = withoutGaps(texts.map((text) => cellText(text, column)));
  // AQuA writes each letter into its choice; "A. Smith" and "B. Jones" are names, so a point does not count.
  const isLettered = choices.every((choice, index) => LETTERED.exec(choice)?.[1] === LETTERS[index]);
  return {
    choices: isLettered ? choices.map((choice) => choice.replace(LETTERED, '')) : choices,
    labels: labels.map((label) => cellText(label, column)),
  };
}

/** An empty choice can be dropped only at the end, where it moves no letter. */
function withoutGaps(cells: string[]): string[] {
  const choices = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
  const gap = choices.indexOf('');
  if (gap >= 0) throw new RecordProblem(`Choice ${gap + 1} is empty, but a later one is not. Fill it in.`);
  return choices;
}
