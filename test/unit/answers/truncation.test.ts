import { expect, test } from '@jest/globals';
import type { AnswerType } from '../../../evaluators/answers/registry.ts';
import { scoreReply } from '../../../evaluators/answers/score-reply.ts';

test.each<[AnswerType, string, string]>([
  ['NUMBER', 'The answer is 18. To see why, take 16 and', '18'],
  ['NUMBER', 'The answer is 18 because 9 * 2', '18'],
  ['NUMBER', 'The answer is 18 dollars for all of the eg', '18'],
  ['NUMBER', 'The answer is 18.\nThe answer is 18.\nThe answer is 1', '18'],
  ['NUMBER', 'The answer is 18.', '18'],
  ['NUMBER', 'So \\boxed{18}', '18'],
  ['NUMBER', '#### 18\nShe has', '18'],
  ['NUMBER', '{"answer": 18, "why": "9 ti', '18'],
  ['NUMBER', 'She makes $18.\n\nQ: Tom has 5 pens and', '18'],
  ['NUMBER', 'She makes $18.\n\nQuestion:', '18'],
  ['YES_NO', 'The answer is no because a puck is', 'no'],
  ['YES_NO', 'The answer is no, a puck is not us', 'no'],
  ['TEXT', 'The answer is Lima.\nIt has be', 'Lima'],
  ['CHOICE', 'The answer is (B) dark r', 'B'],
])('%s: %j holds a whole answer', (type, text, reference) => {
  expect(scoreReply(type, { text, truncated: true }, { question: '', references: [reference] }).outcome).toBe(
    'CORRECT',
  );
});

test.each<[AnswerType, string]>([
  ['NUMBER', ''],
  ['NUMBER', '9 * 2 = 18. Next we'],
  ['NUMBER', 'The answer is 18'],
  ['NUMBER', 'The answer is 18,'],
  ['NUMBER', 'The answer is 18 mil'],
  ['NUMBER', 'The answer is 18 or'],
  ['NUMBER', 'So \\boxed{18'],
  ['NUMBER', '#### 18'],
  ['NUMBER', '{"answer": 18'],
  ['NUMBER', 'Answer: She starts with 18 eggs.\nThen'],
  ['NUMBER', '<think>The answer is 18. Or is it'],
  ['NUMBER', "The answer is 18. Wait, that's wrong. We have 16"],
  ['YES_NO', 'Yes, he plays hockey, but'],
  ['YES_NO', 'The answer is no'],
  ['TEXT', 'The answer is Perth, Western Aus'],
  ['TEXT', 'The answer is John F.'],
  ['CHOICE', 'The answer is A'],
])('%s: %j is cut off', (type, text) => {
  expect(scoreReply(type, { text, truncated: true }, { question: '', references: ['18'] })).toEqual({
    outcome: 'TRUNCATED',
    answer: null,
    f1: 0,
  });
});
