import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { exportColumns, toExportRow } from '../../../src/datasets/shapes/export.ts';
import { writers } from '../../../src/files/writers/registry.ts';
import type { Column } from '../../../src/files/writers/writer.ts';
import { examplesOf, recordsOf, written } from './sources.ts';

const AWKWARD = [
  "'",
  '"',
  '=',
  '="1"',
  '-5',
  '+',
  '@',
  '\t',
  '\r',
  '\r\n',
  '\n',
  ' ',
  ',',
  ';',
  '\0',
  '\uFEFF',
  '\\',
  '#### 1',
  '["a"]',
  '1,5',
  '51.0',
  'TRUE',
  'null',
  '__proto__',
  '😀',
];
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 2 })),
  maxLength: 4,
});
const example = fc.record({
  key: fc.option(text),
  content: fc.record(
    {
      question: text,
      references: fc.array(text, { maxLength: 3 }),
      choices: fc.array(text, { maxLength: 3 }),
      solution: text,
    },
    { requiredKeys: ['question', 'references'] },
  ),
  tags: fc.dictionary(text, text, { maxKeys: 2 }),
});

const COLUMNS: Column[] = [
  { name: 'name', type: 'text', nullable: true },
  { name: 'score', type: 'number', nullable: true },
  { name: 'correct', type: 'boolean' },
  { name: 'turns', type: 'json', nullable: true },
];
const ROWS = [
  { name: '=1+1', score: -0.5, correct: true, turns: ['a'] },
  { score: NaN, correct: false },
];

describe.each(Object.entries(writers))('%s', (format, writer) => {
  test('export, then import, gives back any example exactly', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(example, { minLength: 1, maxLength: 200, size: format === 'parquet' ? 'max' : 'small' }),
        async (examples) => {
          expect(await examplesOf(await written(writer, exportColumns, examples.map(toExportRow)))).toEqual(examples);
        },
      ),
      { seed: 3, numRuns: format === 'parquet' ? 8 : 150 },
    );
  });

  test('writes before it has read everything, and stops reading when it is stopped', async () => {
    let [made, isClosed] = [0, false];
    async function* endless() {
      try {
        for (; ; made++) yield [{ name: String(made).padEnd(20_000, 'x'), correct: true }];
      } finally {
        isClosed = true;
      }
    }
    let chunks = 0;
    for await (const _ of writer.write(COLUMNS, endless())) if (++chunks === 3) break;
    expect(made).toBeLessThan(100);
    expect(isClosed).toBe(true);
  });

  test('keeps rows in order across its pieces', async () => {
    const names = Array.from({ length: 100 }, (_, index) => String(index).padEnd(20_000, 'x'));
    const file = await written(
      writer,
      COLUMNS,
      names.map((name) => ({ name, correct: true })),
    );
    expect((await recordsOf(file)).map((record) => record.fields.name)).toEqual(names);
  });

  test('refuses a row that does not fit its columns', async () => {
    await expect(written(writer, COLUMNS, [{}])).rejects.toThrow('correct, which is not nullable');
    await expect(written(writer, COLUMNS, [{ correct: 1 }])).rejects.toThrow('boolean column correct');
  });
});

test('each format keeps the types of its columns', async () => {
  expect(String(await written(writers.jsonl, COLUMNS, ROWS))).toBe(
    '{"name":"=1+1","score":-0.5,"correct":true,"turns":["a"]}\n{"name":null,"score":null,"correct":false,"turns":null}\n',
  );
  expect(String(await written(writers.csv, COLUMNS, ROWS))).toBe(
    '\uFEFFname,score,correct,turns\r\n\'=1+1,-0.5,true,"[""a""]"\r\n,,false,\r\n',
  );
  expect((await recordsOf(await written(writers.parquet, COLUMNS, ROWS))).map((record) => record.fields)).toEqual([
    { name: '=1+1', score: '-0.5', correct: true, turns: '["a"]' },
    { name: null, score: null, correct: false, turns: null },
  ]);
});

test.each(['=', '+', '-', '@', '\t', '\r'])('a CSV cell that starts with %j stays text', async (start) => {
  const [record] = await recordsOf(await written(writers.csv, COLUMNS, [{ name: `${start}SUM(A1)`, correct: true }]));
  expect(record?.fields.name).toBe(`'${start}SUM(A1)`);
});
