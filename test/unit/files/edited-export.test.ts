import { expect, test } from '@jest/globals';
import { draftsOf, examplesOf, jsonLines } from './sources.ts';

const exported = (column: string, cell: string): string =>
  `key,question,references,choices,solution,tags,${column}\n'-1,'-3 + 4?,"[""1""]",,'=1,{},${cell}\n`;
const example = { key: '-1', content: { question: '-3 + 4?', references: ['1'], solution: '=1' }, tags: {} };

test('an export with an added column loses its guards', async () => {
  expect(await examplesOf(exported('note', 'x'))).toEqual([example]);
  expect(await examplesOf(exported('level', "'-2"))).toEqual([{ ...example, tags: { level: "'-2" } }]);
});

test('an export that is read with a mapping loses its guards', async () => {
  expect(await examplesOf(exported('note', 'x'), { mapping: { key: '' } })).toEqual([{ ...example, key: null }]);
});

test('other files keep their apostrophes', async () => {
  expect(await examplesOf("question,answer\n'-3 + 4?,1\n")).toMatchObject([{ content: { question: "'-3 + 4?" } }]);
});

test('the hint for an object in a text column names its text', async () => {
  expect(await draftsOf(jsonLines({ question: { role: 'user', content: 'Q' }, answer: '1' }))).toMatchObject([
    { problem: expect.stringContaining('"question.content"') },
  ]);
});
