import { z } from 'zod';
import type { Attempt } from '../../../evaluators/attempt.ts';
import type { Fields } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { RecordProblem } from '../shapes/shape.ts';
import { flagIn, keyIn, type Layout, nestedIn, tagsOf, textIn } from './layout.ts';

/** `column` holds the first wrong step, counted from 0. `clean` is what it holds for an attempt without one. */
function steppedAttempt(fields: Fields, question: string, column: string, clean: string[]): Attempt {
  const steps = nestedIn(fields, 'steps', z.array(z.string()));
  const label = textIn(fields, column);
  const attempt: Attempt = {
    messages: [
      { role: 'USER', content: question },
      { role: 'ASSISTANT', content: steps.join('\n\n') },
    ],
    steps,
  };
  if (clean.includes(label) || Number(label) === -1) return { ...attempt, hasError: false };
  if (label === '') return attempt;
  const index = Number(label);
  if (Number.isInteger(index) && index >= 0 && index < steps.length)
    return { ...attempt, hasError: true, firstWrongStep: index + 1 };
  throw new RecordProblem(
    `"${column}" holds ${quote(label)}, but the steps are numbered 0 to ${steps.length - 1}, with -1 for none.`,
  );
}

export const processBench: Layout = {
  name: 'processbench',
  kind: 'ATTEMPTS',
  columns: [['problem', 'steps', 'label']],
  reader: () => (fields) => {
    const question = textIn(fields, 'problem');
    const attempt = {
      ...steppedAttempt(fields, question, 'label', []),
      answerIsCorrect: flagIn(fields, 'final_answer_correct'),
    };
    return {
      key: keyIn(fields, 'id'),
      content: { question, references: [], attempt },
      tags: tagsOf({ generator: textIn(fields, 'generator') }),
    };
  },
};

export const bigBenchMistake: Layout = {
  name: 'big-bench mistake',
  kind: 'ATTEMPTS',
  columns: [['input', 'steps', 'mistake_index']],
  reader: () => (fields) => {
    const [question, target, answer] = [textIn(fields, 'input'), textIn(fields, 'target'), textIn(fields, 'answer')];
    const attempt = {
      ...steppedAttempt(fields, question, 'mistake_index', ['']),
      answerIsCorrect: target ? answer === target : undefined,
    };
    return { key: keyIn(fields, 'id'), content: { question, references: target ? [target] : [], attempt }, tags: {} };
  },
};
