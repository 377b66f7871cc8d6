import { expect, test } from '@jest/globals';
import { findStatements } from '../../../evaluators/answers/statements.ts';

const WORKING = 'Some working comes first.\n';

test.each([
  '\\boxed{7}',
  '\\fbox{7}',
  'Finish[7]',
  '<final_answer>7</final_answer>',
  '<|begin_of_box|>7<|end_of_box|>',
  '"final_answer": "7"',
  'Answer: 7',
  '    A: 7',
  '答案是7',
  '#### 7',
  "Wait, it's 7",
  'Sorry, I meant 7',
  'Oops, make that 7',
  'Actually it is 7',
])('%s is found after working that holds no marker', (marked) => {
  expect(findStatements(WORKING + marked, false).map(({ text }) => text)).toEqual(['7']);
});

test.each([0, 1, 49, 50, 51, 52, 500])('of %i statements the last 50 are kept, however long the reply', (count) => {
  const answers = Array.from({ length: count }, (_, index) => String(index));
  for (const lines of [1, 1000]) {
    const reply = WORKING.repeat(lines) + answers.map((answer) => `\\boxed{${answer}}\n`).join('');
    expect(findStatements(reply, false).map(({ text }) => text)).toEqual(answers.slice(-50));
  }
});
