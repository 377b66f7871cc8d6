import type { Question } from '../../../evaluators/example.ts';
import type { Fields } from '../../files/containers/record.ts';
import { cellText } from './cells.ts';
import { choiceAnswerReader } from './choice-answers.ts';
import { getter } from './columns.ts';
import { type DecimalMark, wholeNumber } from './numbers.ts';
import { partsReader } from './parts.ts';
import { plainAnswerReader } from './plain-answers.ts';
import { soundRecords } from './sample.ts';
import { type DraftReader, type Mapping, type Sample, type Shape } from './shape.ts';
import { tagsReader } from './tags.ts';

export function draftReader(
  shape: Shape,
  mapping: Mapping,
  sample: Sample,
  decimalMark: DecimalMark | null,
): DraftReader {
  const readParts = partsReader(shape, mapping, sample);
  const sampled = soundRecords(sample, readParts);
  const plainAnswers = sampled.flatMap((parts) => (parts.choices.length > 0 ? [] : parts.references));
  const readPlainAnswer = plainAnswerReader(plainAnswers, sample, decimalMark);
  const readChoiceAnswer = choiceAnswerReader(sampled);
  const readKey = keyReader(mapping.key);
  const readTags = tagsReader(mapping.tags);

  return (fields) => {
    const parts = readParts(fields);
    const hasChoices = parts.choices.length > 0;
    const answers = parts.references.map((answer) =>
      hasChoices ? readChoiceAnswer(answer, parts) : readPlainAnswer(answer),
    );
    const content: Question = {
      question: parts.question,
      references: answers.length > 1 ? [...new Set(answers)] : answers,
    };
    if (hasChoices) content.choices = parts.choices;
    if (parts.solution !== '') content.solution = parts.solution;
    return { key: readKey(fields), content, tags: readTags(fields) };
  };
}

function keyReader(column: string | null): (fields: Fields) => string | null {
  if (column === null) return () => null;
  const get = getter(column);
  return (fields) => wholeNumber(cellText(get(fields), column)) || null;
}
