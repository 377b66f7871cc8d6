import { nameKey } from './columns.ts';
import type { FieldMapping } from './shape.ts';

export const QUESTION_NAMES = [
  'question',
  'questions',
  'question_text',
  'question_stem',
  'problem',
  'input',
  'prompt',
  'query',
  'instruction',
  'sQuestion',
];
/** Text that comes before the question, in a paragraph of its own. */
export const PASSAGE_NAMES = ['context', 'passage', 'article'];
export const LEAD_IN_NAMES = [...PASSAGE_NAMES, 'body'];
export const ANSWER_NAMES = [
  'answer',
  'answers',
  'reference',
  'references',
  'target',
  'targets',
  'label',
  'answer_key',
  'final_answer',
  'correct_answer',
  'reference_answer',
  'gold_answer',
  'expected_answer',
  'expected_output',
  'expected',
  'ground_truth',
  'gold',
  'ideal',
  'lSolutions',
];
/** Beside a real answer these hold a model's reply or its grade, so they count only where there is none. */
export const LAST_RESORT_ANSWER_NAMES = ['output', 'completion', 'correct', 'target_scores'];
/** In order of preference, as are the next two. */
export const KEY_NAMES = ['key', 'id', 'qid', 'question_id', 'uid', 'unique_id', 'task_id', 'idx', 'iIndex'];
export const SOLUTION_NAMES = ['solution', 'rationale', 'explanation'];
export const CHOICES_NAMES = ['choices', 'options', 'endings'];
/** Chosen by name and not by counting values, so that every split and excerpt of a dataset gets the same tags. */
export const TAG_NAMES = [
  'type',
  'question_type',
  'solution_type',
  'level',
  'grade',
  'difficulty',
  'subject',
  'category',
  'subcategory',
  'topic',
  'domain',
  'task',
  'language',
  'split',
];

/** Tells the header of a question file: it names a question and an answer. */
export function headerTest(mapping: FieldMapping): (names: string[]) => boolean {
  const questions = keysOf(mapping.question?.length ? mapping.question : QUESTION_NAMES);
  const answers = keysOf(mapping.references ? [mapping.references] : [...ANSWER_NAMES, ...LAST_RESORT_ANSWER_NAMES]);
  return (names) => {
    const keys = [...keysOf(names)];
    return keys.some((key) => questions.has(key)) && keys.some((key) => answers.has(key));
  };
}

function keysOf(paths: string[]): Set<string> {
  return new Set(paths.map((path) => nameKey(path.replace(/\..*/s, ''))));
}
