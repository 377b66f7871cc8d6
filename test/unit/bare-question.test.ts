import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { bareQuestion } from '../../evaluators/bare-question.ts';

test.each([
  ['A keeper made a save. Is this sentence plausible?', 'Is the following sentence plausible? "A keeper made a save."'],
  ['A keeper made a save', ' a keeper  made a save.'],
  ['Is it Jo’s well-known song?', "is it Jo's well known song"],
  ['A 3-day trip of Ann (singer)', 'A 3 day trip of Ann, singer'],
  ['What is 2+3?', 'What is 2 + 3 ?'],
])('%j and %j are one question', (a, b) => expect(bareQuestion(a)).toBe(bareQuestion(b)));

test.each([
  ['What is 2 + 3?', 'What is 2 - 3?'],
  ['What is 1.5 times 2?', 'What is 15 times 2?'],
  ['Add 1 23', 'Add 12 3'],
  ['What is 5!?', 'What is 5?'],
  ['Factor x-y', 'Factor xy'],
  ["Find f'(2)", 'Find f(2)'],
  ['(1+2)*3', '1+2*3'],
  ['Double -4', 'Double 4'],
])('%j and %j are two', (a, b) => expect(bareQuestion(a)).not.toBe(bareQuestion(b)));

test('case and the amount of spacing never count', () => {
  const words = fc.array(fc.stringMatching(/^[a-z0-9+.?]{1,5}$/));
  fc.assert(
    fc.property(words, (all) => {
      expect(bareQuestion(` ${all.join(' \n ').toUpperCase()} `)).toBe(bareQuestion(all.join(' ')));
    }),
    { seed: 1 },
  );
});
