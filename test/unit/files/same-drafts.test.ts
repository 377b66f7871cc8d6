import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { readExamples } from '../../../src/datasets/shapes/read-examples.ts';
import { answersOf, draftsOf, examplesOf, type File, fixture, jsonLines, sourceOf } from './sources.ts';

const SUMS = [
  {
    key: 'a',
    content: { question: 'Zoë has 50 pears, and finds one.\nHow many now?', references: ['51'] },
    tags: { level: '1' },
  },
  { key: 'b', content: { question: 'What is half of "seven"?', references: ['3.5'] }, tags: { level: '2' } },
  { key: 'c', content: { question: 'What is 2 - 14.25?', references: ['-12.25'] }, tags: { level: '2' } },
];
const RECORDS = SUMS.map(({ key, content, tags }) => ({
  id: key,
  question: content.question,
  answer: Number(content.references[0]),
  level: Number(tags.level),
}));
const ROWS = [['id', 'question', 'answer', 'level'], ...RECORDS.map((record) => Object.values(record).map(String))];

function table(rows: string[][], delimiter = ','): string {
  return rows.map((row) => `${row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter)}\n`).join('');
}

function withAnswers(...answers: string[]): string[][] {
  return ROWS.map((row, index) => (index === 0 ? row : row.with(2, answers[index - 1]!)));
}

function column(delimiter: string, ...answers: string[]): string {
  return table([['question', 'answer'], ...answers.map((answer) => ['How much?', answer])], delimiter);
}

test.each<[string, File]>([
  ['JSON Lines', jsonLines(...RECORDS)],
  ['JSON by id', JSON.stringify(Object.fromEntries(RECORDS.map(({ id, ...rest }) => [id, rest])))],
  ['CSV', table(ROWS)],
  ['a byte-order mark and CRLF, also inside cells', `\uFEFF${table(ROWS).replaceAll('\n', '\r\n')}`],
  ['CR alone', table(ROWS).replaceAll('\n', '\r')],
  ['a sep= line', `sep=^\n${table(ROWS, '^')}`],
  ['header case and spaces', table(ROWS.with(0, [' ID', 'QUESTION ', 'Answer', 'Level']))],
  [
    'a title, empty rows and empty columns',
    table(
      [
        ['Sums, year 3'],
        [],
        ...ROWS.flatMap((row) => [
          ['', ...row, '', ''],
          ['', ''],
        ]),
      ],
      ';',
    ),
  ],
  [
    'padded cells',
    table(
      ROWS.map((row) => row.map((cell) => ` ${cell}\u00a0`)),
      '\t',
    ),
  ],
  ['decimal commas', table(withAnswers('51,0', '3,5', '-12,250'), ';')],
  ['fixed decimals and exponents', table(withAnswers('51.00', '3.50', '-1.225E+01'))],
  ...['snappy', 'gzip', 'zstd', 'brotli'].map((codec): [string, File] => [
    `Parquet with ${codec}`,
    fixture(`sums-${codec}.parquet`),
  ]),
  ['gzip of Parquet', gzipSync(fixture('sums-snappy.parquet'))],
  ['a workbook with notes, a title and a hidden sheet', fixture('sums.xlsx')],
  ['gzip of a workbook', gzipSync(fixture('sums.xlsx'))],
])('%s gives the drafts of the clean file', async (_, file) => {
  expect(await examplesOf(file)).toEqual(SUMS);
});

test('a spreadsheet keeps its leading zeros and long numbers', async () => {
  expect(await draftsOf(readFileSync(new URL('../../cases/sums-from-a-spreadsheet.csv', import.meta.url)))).toEqual([
    {
      where: 'line 2',
      key: null,
      content: { question: "What is the agent's code; in full?", references: ['007'] },
      tags: {},
    },
    {
      where: 'line 4',
      key: null,
      content: { question: 'How many grains?', references: ['9007199254740993'] },
      tags: {},
    },
  ]);
});

describe('answers', () => {
  const asks = (text: string) => expect.stringMatching(new RegExp(`^line \\d: .*"${text}".*decimalMark`));

  test.each<[string, string[], unknown[]]>([
    [';', ['1,234', '7'], [asks('1,234'), '7']],
    [';', ['1.234', '7'], [asks('1.234'), '7']],
    [';', ['1,234', '1.234', '2,5', '1 000,5'], ['1.234', '1234', '2.5', '1000.5']],
    [';', ['1,234', '1.234', '2.5'], ['1234', '1.234', '2.5']],
    [';', ['2.5', '3,5'], ['2.5', asks('3,5')]],
    ['\t', ['3.142', '1,234'], ['3.142', asks('1,234')]],
    [',', ['1,234', '1.234', '3,5'], ['1234', '1.234', asks('3,5')]],
    [',', ['1e-07', '.5', '−2', '0.10', '007'], ['0.0000001', '0.5', '-2', '0.1', '007']],
    [',', ['9.0072E+15'], [expect.stringContaining('rounded')]],
    [',', ['7', '(12.25)'], ['7', expect.stringContaining('may be negative')]],
    [',', ['TRUE', 'False', 'Yes'], ['yes', 'no', 'yes']],
    [',', ['Paris', 'True', '2.0', '1,234', 'Rome', '[1, 2]'], ['Paris', 'True', '2.0', '1,234', 'Rome', '[1, 2]']],
  ])('between %j, %j', async (delimiter, cells, answers) => {
    expect(await answersOf(column(delimiter, ...cells))).toEqual(answers);
  });

  test('decimalMark settles a doubt', async () => {
    const file = column(';', '1,234', '1.234', '3,5');
    expect(await answersOf(file, { decimalMark: 'POINT' })).toEqual(['1234', '1.234', '3,5']);
    expect(await answersOf(file, { decimalMark: 'COMMA' })).toEqual(['1.234', '1234', '3.5']);
  });

  test('decimalMark leaves a typed number alone', async () => {
    const file = jsonLines({ question: 'q', answer: 1.234 }, { question: 'q', answer: '3,5' });
    expect(await answersOf(file)).toEqual(['1.234', '3,5']);
    expect(await answersOf(file, { decimalMark: 'COMMA' })).toEqual(['1.234', '3.5']);
  });
});

describe('a workbook', () => {
  test('gives each cell as it was meant, or says why it cannot', async () => {
    expect(await answersOf(fixture('cells.xlsx'), { sheet: 'cells' })).toEqual([
      '007',
      '007',
      '7%',
      '1234.5',
      'yes',
      expect.stringMatching(/^row 7: "answer" holds a date.*45355.*Format the column as text/),
      expect.stringMatching(/^row 8: .*only 15 digits/),
      expect.stringMatching(/^row 9: .*#DIV\/0!/),
      '0.3',
    ]);
    expect((await draftsOf(fixture('cells.xlsx'), { sheet: 'Cells' })).at(-1)).toMatchObject({
      content: { question: 'rich\ntext' },
    });
    expect(await draftsOf(fixture('cells.xlsx'), { sheet: 'More' })).toMatchObject([
      { content: { question: 'One\nmore?' } },
    ]);
    expect(await answersOf(fixture('sums.xlsx'), { sheet: 'Old' })).toEqual([
      expect.stringContaining('never calculated'),
    ]);
  });

  test('with two sheets of questions needs one named', async () => {
    await expect(draftsOf(fixture('cells.xlsx'))).rejects.toThrow(/"Cells", "More".*Set sheet/);
    await expect(draftsOf(fixture('cells.xlsx'), { sheet: 'x' })).rejects.toThrow(/no sheet named "x"/);
  });
});

describe.each<[string, string]>([
  ['JSON Lines', '{"question": "q", "answer": 1}\n'.repeat(20_000)],
  ['CSV', `question,answer\n${'what is it?,1\n'.repeat(50_000)}`],
  ['XML', `<all>${'<r question="q" answer="1"/>'.repeat(20_000)}</all>`],
])('a preview of %s', (_, text) => {
  test.each([false, true])('leaves nothing open (gzip: %s)', async (isPacked) => {
    const source = sourceOf(isPacked ? gzipSync(text, { level: 0 }) : text, [4096]);
    const { batches } = await readExamples(source, {});
    await new Promise(setImmediate);
    expect(source.open).toBe(0);
    for await (const batch of batches) {
      expect([batch.length, source.open]).toEqual([1000, 1]);
      break;
    }
    await new Promise(setImmediate);
    expect(source.open).toBe(0);
  });
});
