import { cellTexts } from './cells.ts';
import { allColumns } from './columns.ts';
import type { Shape } from './shape.ts';

/** It follows a space, which `-(1/3)` does not. */
const UNIT = / \([^()]*\)(?=;|$)/g;

/** Answers carry their unit: `9 (apples)`, `6 (cm); 15 (cm)`. */
export const asdiv: Shape = {
  name: 'asdiv',

  recognise(sample) {
    const [references] = allColumns(sample, ['Answer', 'Body', 'Question', 'Solution-Type']) ?? [];
    return references ? { references } : null;
  },

  readAnswer: (cell) => ({ references: cellTexts(cell, 'Answer').map((text) => text.replace(UNIT, '').trim()) }),
};
