import { badFile, listed } from '../../files/containers/bad-file.ts';
import { isFields } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { structured } from './cells.ts';
import { choiceColumns } from './choices.ts';
import { columnsNamed, hasPath, nameKey, valuesAt } from './columns.ts';
import type { FieldMapping, Mapping, Sample } from './shape.ts';
import {
  ANSWER_NAMES,
  CHOICES_NAMES,
  KEY_NAMES,
  LAST_RESORT_ANSWER_NAMES,
  LEAD_IN_NAMES,
  QUESTION_NAMES,
  SOLUTION_NAMES,
  TAG_NAMES,
} from './usual-names.ts';

export function pathsOf({ question, references, key, solution, choices, tags }: FieldMapping): string[] {
  return [question, references, key, solution, choices, tags].flat().filter((path): path is string => Boolean(path));
}

export function requirePaths(sample: Sample, mapping: FieldMapping): void {
  const missing = pathsOf(mapping).find((path) => !hasPath(sample, path));
  if (missing === undefined) return;
  throw badFile(
    `The mapping names ${quote(missing)}, which the file lacks. Its columns are ${listed(sample.columns)}.`,
  );
}

export function answerColumns(sample: Sample): string[] {
  const usual = columnsNamed(sample, ANSWER_NAMES);
  return usual.length > 0 ? usual : columnsNamed(sample, LAST_RESORT_ANSWER_NAMES);
}

/** Takes each part from the user, or else from the shape, or else by its usual names. */
export function completeMapping(sample: Sample, given: FieldMapping, shaped: FieldMapping): Mapping {
  const taken = new Set(pathsOf(given).map(nameKey));
  const free = { ...sample, columns: sample.columns.filter((column) => !taken.has(nameKey(column))) };
  const named = (names: string[]): string[] => columnsNamed(free, names);
  const only = (part: 'question' | 'references', candidates: string[]): string => onlyColumn(sample, part, candidates);
  const question = given.question?.length ? given.question : shaped.question;
  return {
    question: question ?? [...named(LEAD_IN_NAMES), only('question', named(QUESTION_NAMES))],
    references: given.references || shaped.references || only('references', answerColumns(free)),
    key: (given.key ?? shaped.key ?? named(KEY_NAMES)[0]) || null,
    solution: (given.solution ?? shaped.solution ?? named(SOLUTION_NAMES)[0]) || null,
    choices: given.choices ?? shaped.choices ?? choiceColumns(free, named(CHOICES_NAMES)[0]),
    tags: given.tags ??
      shaped.tags ?? [...named(TAG_NAMES), ...named(['tags']).filter((tags) => holdsObjects(sample, tags))],
  };
}

function holdsObjects(sample: Sample, column: string): boolean {
  return valuesAt(sample, column).every((value) => isFields(structured(value)));
}

function onlyColumn(sample: Sample, part: 'question' | 'references', candidates: string[]): string {
  const [first, second] = candidates;
  if (first !== undefined && second === undefined) return first;
  const noun = part === 'question' ? 'question' : 'answer';
  throw badFile(
    first === undefined
      ? `No column has a usual name for the ${noun}: the file has ${listed(sample.columns)}. ` +
          `Name one "${noun}" in a header above the data, or set mapping.${part}.`
      : `The columns ${listed(candidates)} could each be the ${noun}. Set mapping.${part} to the right one.`,
  );
}
