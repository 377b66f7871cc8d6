import { describe, expect, test } from '@jest/globals';
import { scorers } from '../../../evaluators/answers/registry.ts';
import { scoreReply } from '../../../evaluators/answers/score-reply.ts';
import { normalizeText } from '../../../evaluators/answers/token-overlap.ts';

const open = { question: '', references: [] };

describe('NUMBER', () => {
  test.each([
    '1,250',
    '007',
    '51.0',
    '-3',
    '+3',
    '1/3',
    '3 1/4',
    '$5',
    '20%',
    '9 (apples)',
    '14  (seats)',
    '18 apples',
    '1e-7',
    ' .5 ',
    '\\frac{1}{2}',
    '−4',
  ])('accepts %j', (reference) => expect(scorers.NUMBER.accepts(reference, open)).toBe(true));

  test.each([
    '',
    '1970s and 1980s',
    '1970s',
    'Apollo 11',
    '50 Cent',
    '3:30',
    '5 pm',
    '6th',
    '9; 11',
    '3,5',
    '1.2.3',
    '1/0',
    '2020-01-02',
    '1/2/2020',
    '5 or 6',
    'NaN',
    '1e999999999',
  ])('refuses %j', (reference) => expect(scorers.NUMBER.accepts(reference, open)).toBe(false));

  test.each<[string, string, boolean, string?]>([
    ['36/2', '18.0', true],
    ['7', '007', true],
    ['-0', '0', true],
    ['0.0000001', '1e-7', true],
    ['1.2 million', '1,200,000', true],
    ['0.67', '2/3', true],
    ['2/3', '0.667', true],
    ['0.666...', '2/3', true],
    ['0.66', '2/3', false],
    ['0.330', '1/3', false],
    ['0.13', '1/8', false],
    ['0.333', '0.33', false],
    ['0.00', '1/300', false],
    ['20', '20%', true],
    ['0.2', '20%', true],
    ['25%', '0.25', true],
    ['33.33%', '1/3', true],
    ['30%', '1/3', false],
    ['0.2%', '20%', false],
    ['50%', '0.5', false, 'What percentage is salt?'],
  ])('%s against %s is %s', (answer, reference, correct, question = '') => {
    const { outcome } = scoreReply(
      'NUMBER',
      { text: `The answer is ${answer}`, truncated: false },
      { question, references: [reference] },
    );
    expect(outcome).toBe(correct ? 'CORRECT' : 'INCORRECT');
  });

  test('equal numbers share a canonical form', () => {
    const forms = ['18', '18.0', '$18', '36/2', '018', '1.8e1', '18 apples'].map((answer) =>
      scorers.NUMBER.canonical(answer, open),
    );
    expect(new Set(forms)).toEqual(new Set(['18']));
  });
});

test('YES_NO accepts the six verdicts in any case', () => {
  const words = ['yes', 'No', 'true', 'False', 'plausible', 'IMPLAUSIBLE'];
  expect(words.map((word) => scorers.YES_NO.canonical(word, open))).toEqual(['yes', 'no', 'yes', 'no', 'yes', 'no']);
  expect([...words, 'maybe', 'No Doubt', ''].filter((word) => scorers.YES_NO.accepts(word, open))).toEqual(words);
});

test('CHOICE accepts an offered letter or text', () => {
  const question = { ...open, choices: ['C', 'C++', 'Go'] };
  const references = ['B', '(b)', 'c++', 'B. C++'];
  expect(references.map((reference) => scorers.CHOICE.canonical(reference, question))).toEqual(['B', 'B', 'B', 'B']);
  expect([...references, 'D', 'Rust', 'A. Go', ''].filter((text) => scorers.CHOICE.accepts(text, question))).toEqual(
    references,
  );
});

describe('TEXT', () => {
  test.each([
    ['The  Orla-Bridge, an icon!', 'orlabridge icon'],
    ['Ça théa', 'ça théa'],
    ['a\u0301 the–end', '\u0301 –end'],
    ['x\u001fy\u0085z\ufeffw', 'x y z\ufeffw'],
    ['ΟΔΟΣ İ', 'οδος i\u0307'],
    ['½a', '½a'],
  ])('normalizes %j as Python does', (text, normalized) => expect(normalizeText(text)).toBe(normalized));

  test('takes the best reference', () => {
    const question = { question: '', references: ['Quito', 'Lima Peru'] };
    expect(scoreReply('TEXT', { text: 'Lima', truncated: false }, question)).toEqual({
      outcome: 'INCORRECT',
      answer: 'Lima',
      f1: 2 / 3,
    });
  });

  test('grades all of an answer that it shortens for display', () => {
    const score = scoreReply(
      'TEXT',
      { text: `${'x '.repeat(998)}Lima`, truncated: false },
      { question: '', references: ['Lima'] },
    );
    expect(score.f1).toBeCloseTo(0.002, 12);
    expect(score.answer).toHaveLength(500);
  });
});

test('YES_NO accepts Y, N, 1 and 0', () => {
  expect(['Y', 'n', '1', '0'].map((word) => scorers.YES_NO.canonical(word, open))).toEqual(['yes', 'no', 'yes', 'no']);
});

test.each<[unknown, unknown, unknown, string]>([
  ['number', { text: '1' }, open, 'Unknown answer type "number"'],
  ['toString', { text: '1' }, open, 'Unknown answer type'],
  ['NUMBER', '1', open, 'The reply must'],
  ['NUMBER', { text: '1' }, undefined, 'The question must'],
  ['NUMBER', { text: '1' }, { ...open, references: [1] }, 'The references must'],
  ['NUMBER', { text: '1' }, { ...open, references: '1' }, 'The references must'],
])('scoreReply refuses %j, %j, %j', (type, reply, question, message) => {
  const call = (): unknown => scoreReply(type as never, reply as never, question as never);
  expect(call).toThrow(TypeError);
  expect(call).toThrow(message);
});
