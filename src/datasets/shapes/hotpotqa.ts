import { allColumns } from './columns.ts';
import type { Shape } from './shape.ts';

/** Its `context` is what a search may find, and no part of the question. */
export const hotpotQa: Shape = {
  name: 'hotpotqa',
  recognise(sample) {
    const [question] = allColumns(sample, ['question', 'supporting_facts']) ?? [];
    return question ? { question: [question] } : null;
  },
};
