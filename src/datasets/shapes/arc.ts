import { hasPath } from './columns.ts';
import type { Shape } from './shape.ts';

/** As AI2 releases it, with the choices inside the question: `question: { stem, choices }`. */
export const arc: Shape = {
  name: 'arc',
  recognise: (sample) =>
    hasPath(sample, 'question.stem') && hasPath(sample, 'question.choices')
      ? { question: ['question.stem'], choices: ['question.choices'] }
      : null,
};
