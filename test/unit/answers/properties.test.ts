import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { type AnswerType, scorers } from '../../../evaluators/answers/registry.ts';
import { type Score, scoreReply } from '../../../evaluators/answers/score-reply.ts';

const settings = { seed: 1, numRuns: 500 };
const types = Object.keys(scorers) as AnswerType[];
const PIECES = [
  'The answer is ',
  'Answer:',
  '\\boxed{',
  '}',
  'finish[',
  ']',
  '#### ',
  '"answer": "',
  '\nQ: ',
  '<think>',
  '</think>',
  '\\frac{',
  '**',
  '$',
  '\n',
  ' ',
  '.',
  ',',
  '/',
  '-',
  '%',
  '(',
  ')',
  '=',
  ' or ',
  'not ',
  '0',
  '1',
  '250',
  'e9',
  '...',
  'one ',
  'million ',
  'yes',
  'no',
  'A',
  '(B)',
  '?',
  '\0',
  '\\u0000',
  '\ud83d',
  '½',
];
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 16, size: 'max' }).map((pieces) => pieces.join(''));

function score(type: AnswerType, text: string, reference: string, truncated = false): Score {
  return scoreReply(type, { text, truncated }, { question: '', references: [reference] });
}

test('an integer equals itself and not its neighbour, in any layout', () => {
  const layouts = fc.constantFrom(
    '#',
    'The answer is #.',
    '\\boxed{#}',
    'So 3 + 4 = # pens.',
    '**Answer:** #.00',
    '{"answer": "#"}',
  );
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 30n), 10n ** 30n), layouts, fc.boolean(), (value, layout, grouped) => {
      const text = layout.replace('#', grouped ? value.toLocaleString('en-US') : String(value));
      expect(score('NUMBER', text, String(value)).outcome).toBe('CORRECT');
      expect(score('NUMBER', text, String(value + 1n)).outcome).toBe('INCORRECT');
    }),
    settings,
  );
});

test('fractions are equal exactly when their cross products are', () => {
  const term = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(term, term, term, term, (a, b, c, d) => {
      expect(score('NUMBER', `\\boxed{\\frac{${a}}{${b}}}`, `${c}/${d}`).f1).toBe(Number(a * d === b * c));
    }),
    settings,
  );
});

test('a reply cut at any point never gives another number', () => {
  const reply =
    'First 25 * 50 = 1250, then 0.75 more.\nThe answer is 1,250.75 dollars.\n\nQ: Tom has 5. How many?\nA: 5';
  for (let end = 0; end <= reply.length; end++) {
    // A point at the very end is taken for a full stop.
    if (reply.slice(0, end).endsWith('1,250.')) continue;
    expect(['CORRECT', 'TRUNCATED']).toContain(score('NUMBER', reply.slice(0, end), '1250.75', true).outcome);
  }
});

test.each(types)('%s extracts a storable answer that is right against itself, whatever the reference', (type) => {
  fc.assert(
    fc.property(noise, fc.boolean(), (text, truncated) => {
      const { answer } = score(type, text, '1', truncated);
      expect(score(type, text, 'yes', truncated).answer).toBe(answer);
      if (answer === null) return;
      expect(answer.isWellFormed() && !answer.includes('\0')).toBe(true);
      // A lone surrogate is replaced for display only.
      if (answer.includes('\ufffd')) return;
      expect(score(type, text, answer, truncated).outcome).toBe('CORRECT');
    }),
    { ...settings, numRuns: 2000 },
  );
});

test.each(types)('%s never scores reasoning', (type) => {
  const untagged = noise.filter((text) => !text.includes('think>'));
  fc.assert(
    fc.property(untagged, untagged, (thought, text) => {
      expect(score(type, `<think>${thought}</think>${text}`, '1')).toEqual(score(type, text.trim(), '1'));
    }),
    settings,
  );
});

test.each(types)('%s gives a short answer or none for a long loop', (type) => {
  for (const piece of PIECES) {
    expect(score(type, piece.repeat(50_000 / piece.length), '1').answer?.length ?? 0).toBeLessThanOrEqual(500);
  }
});
