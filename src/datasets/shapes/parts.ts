import type { Fields, Value } from '../../files/containers/record.ts';
import { listed } from '../../files/containers/bad-file.ts';
import { quote } from '../../platform/errors.ts';
import { cellText, cellTexts, requireStructured } from './cells.ts';
import { choicesReader } from './choices.ts';
import { getter, nameKey, valuesAt } from './columns.ts';
import { type Mapping, type Parts, RecordProblem, type Sample, type Shape } from './shape.ts';
import { LEAD_IN_NAMES, PASSAGE_NAMES } from './usual-names.ts';

/** Takes the mapped cells out of a record, as text. */
export function partsReader(shape: Shape, mapping: Mapping, sample: Sample): (fields: Fields) => Parts {
  const readQuestion = questionReader(mapping.question);
  const readChoices = choicesReader(mapping.choices);
  const readSolution = solutionReader(mapping.solution);
  const readReferences = referencesReader(mapping.references, sample);
  const getAnswer = getter(mapping.references);
  return (fields) => {
    const { choices, labels } = readChoices(fields);
    const parts: Parts = {
      question: readQuestion(fields),
      references: [],
      solution: readSolution(fields),
      choices,
      labels,
    };
    if (shape.readAnswer) Object.assign(parts, shape.readAnswer(getAnswer(fields), parts));
    else parts.references = readReferences(getAnswer(fields));
    if (parts.references.length > 0) return parts;
    throw new RecordProblem(`There is no answer in ${quote(mapping.references)}. Fill it in or remove the record.`);
  };
}

function questionReader(columns: string[]): (fields: Fields) => string {
  const pieces = columns.map((column, index) => ({
    column,
    get: getter(column),
    isLeadIn: index < columns.length - 1 && LEAD_IN_NAMES.includes(nameKey(column)),
    separator: PASSAGE_NAMES.includes(nameKey(column)) ? '\n\n' : ' ',
  }));
  return (fields) => {
    let question = '';
    let before = '';
    let asks = false;
    for (const { column, get, isLeadIn, separator } of pieces) {
      const text = cellText(get(fields), column);
      if (text === '') continue;
      question += before + text;
      before = separator;
      asks ||= !isLeadIn;
    }
    if (asks) return question;
    const empty = pieces.filter((piece) => !piece.isLeadIn).map((piece) => piece.column);
    throw new RecordProblem(`There is no question in ${listed(empty)}. Fill it in or remove the record.`);
  };
}

/** A list, such as StrategyQA's facts, gives a line for each item. */
function solutionReader(column: string | null): (fields: Fields) => string {
  if (column === null) return () => '';
  const get = getter(column);
  return (fields) => {
    const cell = get(fields);
    return cellTexts(isListOfTexts(cell) ? requireStructured(cell, column) : cell, column).join('\n');
  };
}

/** `[1, 2]` may itself be the answer, so text is taken for a list only where the whole column says that it is one. */
function referencesReader(column: string, sample: Sample): (cell: Value) => string[] {
  const isTable = sample.delimiter !== undefined || sample.container === 'xlsx';
  const holdsLists =
    /(answers|references|targets|solutions|aliases)(\.|$)/.test(nameKey(column)) ||
    (isTable && valuesAt(sample, column).every(isListOfTexts));
  return (cell) => cellTexts(holdsLists ? requireStructured(cell, column) : cell, column);
}

function isListOfTexts(cell: Value): boolean {
  return typeof cell === 'string' && /^\s*\[\s*(['"].*['"]\s*)?\]\s*$/s.test(cell);
}
