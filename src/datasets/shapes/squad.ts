import { hasPath } from './columns.ts';
import type { Shape } from './shape.ts';

/** Answers are spans of a passage: `answers: { text: [..], answer_start: [..] }`. */
export const squad: Shape = {
  name: 'squad',
  recognise: (sample) => (hasPath(sample, 'answers.text') ? { references: 'answers.text' } : null),
};
