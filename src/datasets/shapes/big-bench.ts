import { isFields } from '../../files/containers/record.ts';
import { cellText, requireStructured } from './cells.ts';
import { LETTERS } from './choices.ts';
import { allColumns } from './columns.ts';
import { RecordProblem, type Shape } from './shape.ts';

/** Each possible answer with its score: `target_scores: { "Yes": 1, "No": 0 }`. */
export const bigBench: Shape = {
  name: 'big-bench',

  recognise(sample) {
    const [input, references] = allColumns(sample, ['input', 'target_scores']) ?? [];
    return input ? { question: [input], references, solution: allColumns(sample, ['target'])?.[0] } : null;
  },

  readAnswer(cell, { question, solution }) {
    const scores = requireStructured(cell, 'target_scores');
    if (!isFields(scores))
      throw new RecordProblem('"target_scores" must give each answer a score: {"Yes": 1, "No": 0}.');
    // Parquet gives every row the answers of all rows, with null for those that are not its own.
    const scored = Object.entries(scores).filter(([, score]) => score !== null);
    const choices = scored.map(([choice]) => cellText(choice, 'target_scores'));
    const points = scored.map(([, score]) => Number(cellText(score, 'target_scores')));
    const most = points.reduce((a, b) => Math.max(a, b), 0);
    const right = choices.filter((_, index) => most > 0 && points[index] === most);
    const kind = choices
      .map((choice) => choice.toLowerCase())
      .sort()
      .join();

    // StrategyQA's `target` is the verdict and then the reasons for it.
    if (kind === 'no,yes') return { references: right, solution: solution.replace(/^(yes|no)(\.\s*|$)/i, '') };
    if (kind === 'implausible,plausible') {
      return {
        // BIG-Bench Hard's wording of the same statements.
        question: `Is the following sentence plausible? "${question.replace(/\.$/, '')}."`,
        references: right.map((choice) => (choice.toLowerCase() === 'plausible' ? 'yes' : 'no')),
        solution: '',
      };
    }
    return { choices, references: right.map((choice) => `(${LETTERS.charAt(choices.indexOf(choice))})`), solution: '' };
  },
};
