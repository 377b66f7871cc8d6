import { columnsNamed } from '../shapes/columns.ts';
import { KEY_NAMES, LEAD_IN_NAMES, QUESTION_NAMES } from '../shapes/usual-names.ts';
import { keyIn, type Layout, textIn } from './layout.ts';

/** Questions without answers, for a judge to score. Used only when the answer type OPEN is given. */
export const openQuestions: Layout = {
  name: 'open questions',
  kind: 'QUESTIONS',
  columns: QUESTION_NAMES.map((name) => [name]),
  yieldsToQuestions: true,
  reader(sample) {
    const [parts, keys] = [
      columnsNamed(sample, [...LEAD_IN_NAMES, ...QUESTION_NAMES]),
      columnsNamed(sample, KEY_NAMES),
    ];
    return (fields) => {
      const question = parts.flatMap((column) => textIn(fields, column) || []).join('\n\n');
      return { key: keyIn(fields, ...keys), content: { question, references: [] }, tags: {} };
    };
  },
};
