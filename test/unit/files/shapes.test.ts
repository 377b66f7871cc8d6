import { describe, expect, test } from '@jest/globals';
import { stringify } from 'csv-stringify/sync';
import type { Question } from '../../../evaluators/example.ts';
import { readExamples } from '../../../src/datasets/shapes/read-examples.ts';
import { answersOf, draftsOf, examplesOf, jsonLines, sourceOf } from './sources.ts';

const COLOURS = { question: 'Which is warm?', choices: ['blue', 'red'], references: ['B'] };

describe.each<[string, object, Question, object?]>([
  [
    'GSM8K',
    { question: 'Cost?', answer: 'It is 2*600 = $<<2*600=1200>>1,200.\n#### 1,200' },
    { question: 'Cost?', references: ['1200'], solution: 'It is 2*600 = $1,200.' },
  ],
  [
    'GSM8K without working',
    { id: 0, question: 'Cost?', answer: '#### 39' },
    { question: 'Cost?', references: ['39'] },
    { key: '0' },
  ],
  [
    'SVAMP',
    { ID: 'c-1', Body: 'Al has 2 figs.', Question: 'How many?', Equation: '( 2.0 )', Answer: '2.0', Type: 'Addition' },
    { question: 'Al has 2 figs. How many?', references: ['2'] },
    { key: 'c-1', tags: { type: 'Addition' } },
  ],
  [
    'MultiArith',
    { iIndex: 4, lSolutions: [39], sQuestion: ' How many? ' },
    { question: 'How many?', references: ['39'] },
    { key: '4' },
  ],
  [
    'ASDiv',
    { Grade: 1, Body: 'A box.', Question: 'Its sides?', 'Solution-Type': 'Geometry', Answer: '6 (cm); -(1/3) (cm)' },
    { question: 'A box. Its sides?', references: ['6; -(1/3)'] },
    { tags: { grade: '1', solution_type: 'Geometry' } },
  ],
  [
    'HotpotQA',
    {
      _id: 'h',
      question: 'Who?',
      answer: 'Ann',
      supporting_facts: [['Ann', 0]],
      context: [['Ann', ['She is.']]],
      level: 'hard',
    },
    { question: 'Who?', references: ['Ann'] },
    { key: 'h', tags: { level: 'hard' } },
  ],
  [
    'StrategyQA',
    { qid: 's', question: 'Can cod fly?', answer: false, facts: ['Cod are fish.', 'They swim.'], decomposition: [] },
    { question: 'Can cod fly?', references: ['no'], solution: 'Cod are fish.\nThey swim.' },
    { key: 's' },
  ],
  [
    'BIG-bench with reasons',
    { input: 'Can cod fly?', target_scores: { Yes: 0, No: 1 }, target: 'No. They swim.' },
    { question: 'Can cod fly?', references: ['no'], solution: 'They swim.' },
  ],
  [
    'BIG-bench sports',
    { input: 'Ann Lee hit a six', target_scores: { plausible: 1, implausible: 0 } },
    { question: 'Is the following sentence plausible? "Ann Lee hit a six."', references: ['yes'] },
  ],
  ['BIG-bench choices', { input: 'Which is warm?', target_scores: { blue: 0, green: null, red: 1 } }, COLOURS],
  [
    'SQuAD',
    {
      context: 'Ann Lee sang.',
      question: 'Who?',
      answers: { text: ['Ann Lee', 'Ann', 'Ann'], answer_start: [0, 0, 0] },
    },
    { question: 'Ann Lee sang.\n\nWho?', references: ['Ann Lee', 'Ann'] },
  ],
  ['a list of answers', { prompt: 'Who?', answer: ['Ann', 'Lee'] }, { question: 'Who?', references: ['Ann', 'Lee'] }],
  [
    'MATH-500',
    { problem: 'Halve 1.', solution: 'Divide.', answer: '\\frac{1}{2}', subject: 'Algebra' },
    { question: 'Halve 1.', references: ['\\frac{1}{2}'], solution: 'Divide.' },
    { tags: { subject: 'Algebra' } },
  ],
  ['MMLU', { question: 'Which is warm?', choices: ['blue', 'red'], answer: 1 }, COLOURS],
  [
    'ARC',
    { question: 'Which is warm?', choices: { text: ['blue', 'red'], label: ['1', '2'] }, answerKey: '2' },
    COLOURS,
  ],
  [
    'ARC as released',
    {
      question: {
        stem: 'Which is warm?',
        choices: [
          { text: 'blue', label: 'A' },
          { text: 'red', label: 'B' },
        ],
      },
      answerKey: 'B',
    },
    COLOURS,
  ],
  ['lettered options', { question: 'Which is warm?', options: ['A)blue', 'B)red'], correct: 'B' }, COLOURS],
  ['a column for each choice', { Question: 'Which is warm?', A: 'blue', B: 'red', C: '', Answer: 'b' }, COLOURS],
  ['numbered columns', { input: 'Which is warm?', option1: 'blue', option2: 'red', label: 2 }, COLOURS],
  ['the text of a choice', { question: 'Which is warm?', options: ['blue', 'red'], target: 'Red' }, COLOURS],
])('%s', (_, record, content, rest) => {
  const expected = [{ key: null, content, tags: {}, ...rest }];

  test('needs no mapping, in JSON Lines or CSV', async () => {
    expect(await examplesOf(jsonLines(record))).toEqual(expected);
    expect(await examplesOf(stringify([record], { header: true, cast: { boolean: String } }))).toEqual(expected);
  });

  test('is read in the same way with the mapping that it reports', async () => {
    const { mapping } = await readExamples(sourceOf(jsonLines(record)), {});
    expect(await examplesOf(jsonLines(record), { mapping })).toEqual(expected);
  });
});

test('lists that Python wrote into a table are read', async () => {
  expect(await answersOf(`question,answers\nWho?,"['Ann ""A"" Lee', ""O'Neil""]"`)).toEqual(['Ann "A" Lee|O\'Neil']);
  expect(await answersOf(`question,answers\nWho?,['Ann' 'Lee']`)).toEqual([expect.stringContaining('not valid JSON')]);
});

describe('an answer among choices', () => {
  const answers = (choices: string[], ...cells: unknown[]) =>
    answersOf(jsonLines(...cells.map((answer) => ({ question: 'q', choices, answer }))));

  test('is read in the way that fits the whole file', async () => {
    expect(await answers(['1', '2', '3'], 0, 1, 2)).toEqual(['A', 'B', 'C']);
    expect(await answers(['x', 'y', 'z'], 1, 2, 3)).toEqual(['A', 'B', 'C']);
    expect(await answers(['2', '1', '40'], 1, 2, 40)).toEqual(['B', 'A', 'C']);
  });

  test('is refused where two ways fit and disagree, or none does', async () => {
    expect(await answers(['1', '2', '3'], 1, '(B)')).toEqual([
      expect.stringContaining('could mean choice A or B'),
      'B',
    ]);
    expect(await answers(['x', 'y'], 0, -1)).toEqual(['A', expect.stringContaining('names none of its 2 choices')]);
    expect(await answersOf('question,A,B,C,answer\nq,x,y,z,1')).toEqual([expect.stringContaining('could mean')]);
    expect(await answers(['x', '', 'z'], 'C')).toEqual([expect.stringContaining('Choice 2 is empty')]);
  });
});

describe('a mapping', () => {
  test('joins columns and follows paths; parts left out are found by name', async () => {
    const file = jsonLines({ id: 7, story: 'Al sang.', ask: 'Who?', truth: [{ name: 'Al' }], meta: { Book: 'One' } });
    expect(
      await examplesOf(file, {
        mapping: { question: ['story', 'ASK'], references: 'truth.name', tags: ['meta.book'] },
      }),
    ).toEqual([{ key: '7', content: { question: 'Al sang. Who?', references: ['Al'] }, tags: { 'meta.book': 'One' } }]);
  });

  test('finds its header below a title', async () => {
    expect(
      await answersOf('Rechnen;Klasse 3;2024\nFrage;Antwort\nWie viel?;2,5', {
        mapping: { question: ['Frage'], references: 'Antwort' },
      }),
    ).toEqual(['2.5']);
  });

  test('can turn a part off', async () => {
    expect(
      await examplesOf('id,a,b,type,question,answer\n1,2,3,sum,2+3?,5', {
        mapping: { key: '', choices: [], tags: [] },
      }),
    ).toEqual([{ key: null, content: { question: '2+3?', references: ['5'] }, tags: {} }]);
  });

  test.each([
    ['question,answer,label\nq,1,2', {}, /"answer", "label" could each be the answer. Set mapping.references/],
    ['prompt,input,answer\nq,r,2', {}, /could each be the question. Set mapping.question/],
    ['question,answer,Answer\nq,1,2', {}, /"answer", "Answer" have the same name/],
    ['Frage;Antwort\nq;1', {}, /the file has "Frage", "Antwort".*mapping.question/],
    ['{"rows": [{"ask": "q", "truth": 1}]}', {}, /the file has "ask", "truth"/],
    ['question,answer\nq,1', { key: 'nr' }, /names "nr", which the file lacks/],
  ])('is asked for by %j', async (file, mapping, message) => {
    await expect(draftsOf(file, { mapping })).rejects.toMatchObject({
      code: 'BAD_FILE',
      message: expect.stringMatching(message),
    });
  });
});

describe('a bad record', () => {
  test('is named, and the others are still read', async () => {
    const file = jsonLines(
      { question: ' ', answer: 1 },
      { question: 'q', answer: null },
      { question: ['q'], answer: 1 },
      { question: 'q', answer: 0 },
    );
    expect(await answersOf(file)).toEqual([
      expect.stringMatching(/^line 1: There is no question/),
      expect.stringMatching(/^line 2: There is no answer/),
      expect.stringMatching(/^line 3: "question" holds a list/),
      '0',
    ]);
  });

  test('is working without a result', async () => {
    const file = jsonLines({ question: 'q', answer: 'So.\n#### 1' }, { question: 'q', answer: 'So it is 2' });
    expect(await answersOf(file)).toEqual(['1', expect.stringContaining('does not end in "####"')]);
  });

  test('brings a field that the first records gave no sign of', async () => {
    const file =
      jsonLines({ question: 'q', answer: 'x' }).repeat(1000) +
      jsonLines({ question: 'q', choices: ['x', 'y'], answer: 0 });
    expect((await answersOf(file)).at(-1)).toMatch(/^line 1001: "choices" is in none of the first 1000/);
  });
});
