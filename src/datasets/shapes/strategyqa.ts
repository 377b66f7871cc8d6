import { allColumns } from './columns.ts';
import type { Shape } from './shape.ts';

/** Its facts are the working. */
export const strategyQa: Shape = {
  name: 'strategyqa',
  recognise(sample) {
    const [solution] = allColumns(sample, ['facts', 'decomposition']) ?? [];
    return solution ? { solution } : null;
  },
};
