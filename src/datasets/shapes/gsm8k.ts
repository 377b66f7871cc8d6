import { quote } from '../../platform/errors.ts';
import { cellText } from './cells.ts';
import { valuesAt } from './columns.ts';
import { plainNumber } from './numbers.ts';
import { RecordProblem, type Shape } from './shape.ts';

const MARK = '####';
const CALCULATOR_NOTE = /<<[^<>\n]*>>/g;

/** The working, then `#### 18`. */
export const gsm8k: Shape = {
  name: 'gsm8k',

  recognise(sample, answer) {
    const cells = answer === null ? [] : valuesAt(sample, answer);
    const marked = cells.filter((cell) => typeof cell === 'string' && /(?<!#)####[^#\n]+$/.test(cell.trimEnd()));
    return marked.length > 0 && 2 * marked.length >= cells.length ? { references: answer } : null;
  },

  readAnswer(cell, parts) {
    const text = cellText(cell, 'answer');
    const at = text.lastIndexOf(MARK);
    const reference = at < 0 ? text : text.slice(at + MARK.length).trim();
    if (reference === '') return {};
    if (at < 0 ? plainNumber(text, 'POINT') === null : reference.includes('\n')) {
      throw new RecordProblem(
        `The answer ${quote(text)} does not end in "${MARK}" and a result, as the others do. Add that.`,
      );
    }
    const working = text.slice(0, Math.max(0, at)).replace(CALCULATOR_NOTE, '').trim();
    return { references: [reference], solution: parts.solution || working };
  },
};
