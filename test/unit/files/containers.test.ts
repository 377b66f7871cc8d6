import { gzipSync } from 'node:zlib';
import { describe, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { MAX_RECORD } from '../../../src/files/containers/limits.ts';
import { Unreadable } from '../../../src/files/containers/record.ts';
import { openRecords } from '../../../src/files/containers/registry.ts';
import { type File, fixture, flattened, recordsOf, sourceOf } from './sources.ts';

const fieldsOf = async (file: File, sheet?: string) => (await recordsOf(file, sheet)).map((record) => record.fields);
const refusal = (message: RegExp) => ({ code: 'BAD_FILE', message: expect.stringMatching(message) });

const ZOE = '{"name": "Zoë \\"😀\\" \\\\", "code": 007}';
const MAX = '{"name": "a,\\nb", "code": 9007199254740993}';
const FIELDS = [
  { name: 'Zoë "😀" \\', code: '007' },
  { name: 'a,\nb', code: '9007199254740993' },
];

const TEXTS: [title: string, container: string, text: string, places: string[]][] = [
  ['JSON Lines', 'jsonl', `\uFEFF${ZOE}\r\n\r\n${MAX}`, ['line 1', 'line 3']],
  ['objects one after another', 'jsonl', `${ZOE.replace(', "', ',\n "')}${MAX}\n`, ['line 1', 'line 2']],
  ['an array', 'json', `[\n${ZOE},\n${MAX}\n]`, ['[0] on line 2', '[1] on line 3']],
  [
    'a wrapped array',
    'json',
    `{"v": 1.5, "by": [{"who": "x"}],\n"rows": [${ZOE},\n${MAX}], "ok": true}`,
    ['rows[0] on line 2', 'rows[1] on line 3'],
  ],
  ['CSV', 'csv', 'name,code\n"Zoë ""😀"" \\",007\n"a,\nb",9007199254740993', ['line 2', 'line 3']],
  ['CSV typed by hand', 'csv', 'name, code\nZoë "😀" \\, 007\n "a,\nb" , 9007199254740993\n', ['line 2', 'line 3']],
  ['TSV', 'tsv', 'Title\n\nname\tcode\t\nZoë "😀" \\\t007\t\n"a,\nb"\t9007199254740993\t\n', ['line 4', 'line 5']],
  [
    'XML',
    'xml',
    '<?xml version="1.0"?>\n<all><about a="1" b="2"/>\n<r code="007"><name>Zoë &quot;<b>😀</b>" \\</name></r>\n<r><code>9007199254740993</code><name><![CDATA[a,\nb]]></name></r></all>',
    ['line 3', 'line 4'],
  ],
];

describe.each(TEXTS)('%s', (_, container, text, places) => {
  const records = FIELDS.map((fields, index) => ({ where: places[index], fields }));

  test('is told by its content, also inside gzip', async () => {
    for (const file of [text, gzipSync(text)]) {
      const opened = await openRecords(sourceOf(file), { isHeader: (names) => names.includes('name') });
      expect(opened.container).toBe(container);
      expect(await flattened(opened.batches)).toEqual(records);
    }
  });

  test('gives the same records wherever its chunks end', async () => {
    const chunkSizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(chunkSizes, async (sizes) => expect(await recordsOf(text, undefined, sizes)).toEqual(records)),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe('JSON', () => {
  test('agrees with JSON.parse on any value, but for giving numbers as text', async () => {
    await fc.assert(
      fc.asyncProperty(fc.jsonValue({ maxDepth: 4, stringUnit: 'binary' }), fc.nat(2), async (name, indent) => {
        const text = JSON.stringify([{ name }], null, indent);
        const expected: unknown = JSON.parse(text, (_, value) => (typeof value === 'number' ? String(value) : value));
        expect((await recordsOf(text, undefined, [7])).map((record) => record.fields)).toEqual(expected);
      }),
      { seed: 2, numRuns: 100 },
    );
  });

  test('records by id get their id, and none is passed over', async () => {
    expect(await fieldsOf('{"p": {"code": 1}, "q": {"name": "x"}, "r": {"ID": 5}}')).toEqual([
      { id: 'p', code: '1' },
      { id: 'q', name: 'x' },
      { ID: '5' },
    ]);
  });

  test('a lone record is not taken for a wrapper of its own list', async () => {
    expect(await fieldsOf('{"name": "x", "friends": [{"name": "y"}]}')).toEqual([
      { name: 'x', friends: [{ name: 'y' }] },
    ]);
  });

  test('a wrapper may be longer than a record', async () => {
    const rows = Array.from({ length: 50 }, () => ({ name: 'x'.repeat(MAX_RECORD / 40) }));
    expect(await recordsOf(JSON.stringify({ rows }))).toHaveLength(50);
  });

  test('of two lists, one must be chosen', async () => {
    const file = '{"train": [{"name": "x"}], "test": [{"name": "y"}]}';
    await expect(recordsOf(file)).rejects.toMatchObject(refusal(/"train" and "test".*Set sheet/));
    await expect(recordsOf(file, 'dev')).rejects.toMatchObject(refusal(/no list named "dev".*"train", "test"/));
    expect(await fieldsOf(file, 'test')).toEqual([{ name: 'y' }]);
  });
});

describe('tables', () => {
  test('a repeated header and the rule of a Markdown table are no records', async () => {
    expect(await fieldsOf('| name | code |\n|---|:-:|\n|x|1|\n| name | code |\n|y||\n')).toEqual([
      { name: 'x', code: '1' },
      { name: 'y', code: '' },
    ]);
  });

  test('empty cells keep their place beside a stray quote', async () => {
    expect(await fieldsOf('name\tsize\tcode\n5" nail\t\t7\n')).toEqual([{ name: '5" nail', size: '', code: '7' }]);
  });

  test('a stray quote far down neither repeats nor loses a row', async () => {
    const names = Array.from({ length: 20_000 }, (_, index) => (index === 15_000 ? '5" nail' : `row ${index}`));
    expect((await fieldsOf(`name\n${names.join('\n')}`)).map((fields) => fields.name)).toEqual(names);
  });

  test('a name that stands twice makes its cells unreadable', async () => {
    expect(await fieldsOf('name,note,note\nx,1,2')).toEqual([{ name: 'x', note: expect.any(Unreadable) }]);
  });
});

describe('Parquet', () => {
  test('keeps the digits of every type', async () => {
    expect(await fieldsOf(fixture('types.parquet'))).toEqual([
      {
        big: '9007199254740993',
        single: '0.1',
        money: '12345678901234567.89',
        day: '2024-02-01',
        flag: true,
        bytes: 'text',
        spans: { text: ['x', 'y'], start: ['1', '2'] },
      },
      {
        big: null,
        single: null,
        money: '-0.05',
        day: null,
        flag: false,
        bytes: expect.any(Unreadable),
        spans: { text: [], start: [] },
      },
    ]);
  });

  test('flat and nested columns stay in step through a long row group', async () => {
    const expected = Array.from({ length: 45_000 }, (_, row) => {
      const number = String(Math.floor(row / 1000));
      return { number, list: Array.from({ length: row % 3 }, () => number) };
    });
    expect(JSON.stringify(await fieldsOf(fixture('long.parquet'))) === JSON.stringify(expected)).toBe(true);
  });

  test('a page that never ends is given up', async () => {
    const file = fixture('sums-snappy.parquet');
    file[599] = 0o235;
    jest.useFakeTimers({ doNotFake: ['setImmediate', 'setInterval', 'clearInterval', 'nextTick'] });
    const clock = setInterval(() => jest.advanceTimersByTime(1000), 100);
    try {
      await expect(recordsOf(file)).rejects.toMatchObject(refusal(/Parquet file is damaged/));
    } finally {
      clearInterval(clock);
      jest.useRealTimers();
    }
  });

  test('a failure of the source is not blamed on the file', async () => {
    const source = sourceOf(fixture('sums-snappy.parquet'));
    const outage = new Error('connection lost');
    let reads = 0;
    const slice = (start: number, end: number) => (reads++ > 0 ? Promise.reject(outage) : source.slice(start, end));
    await expect(openRecords({ ...source, slice }, { isHeader: () => true })).rejects.toBe(outage);
  });
});

describe('refusals name the place, the cause and the remedy', () => {
  const long = 'x'.repeat(MAX_RECORD + 200_000);
  test.each<[string, File, RegExp]>([
    ['an empty file', '', /empty/],
    ['white space', '\uFEFF \n\n', /no records/],
    ['a header alone', 'name,code\n', /no records/],
    ['an empty list', '[]', /no records/],
    ['Latin-1', Buffer.from('name\nx\nZoë\n', 'latin1'), /Line 3 is not UTF-8.*Save the file as UTF-8/],
    ['UTF-16', Buffer.from('\uFEFFname,code\n', 'utf16le'), /Save text as UTF-8/],
    ['a character cut short', Buffer.from('name\nZoë').subarray(0, -1), /Line 2 is not UTF-8/],
    ['a broken line', `${ZOE}\n{"name": "x" "code": 1}\n${MAX}`, /line 2 is not valid JSON: Expected ','/],
    ['a line cut short', `${ZOE}\n{"name": "x\n${MAX}\n`, /line 2 is not valid JSON/],
    ['a fault far into a wrapper', `{"rows": [\n${ZOE},\n{"name": None}]}`, /Unexpected token 'N' on line 3/],
    ['a last record cut short', `${ZOE}\n{"name": "x`, /ends inside the record that starts on line 2/],
    ['an array cut short', `[${ZOE},\n${MAX}`, /ends on line 2.*cut short/],
    ['a missing comma', `[${ZOE}\n${MAX}]`, /Line 2 has .* where "," or "]" should be/],
    ['a decimal comma in JSON', `${ZOE}\n{"name": 1,234}`, /line 2 is not valid JSON/],
    ['a line that is no object', `${ZOE}\n[1]`, /Line 2 has "\[1\]" where a record/],
    ['JSON in a code fence', `\`\`\`json\n${ZOE}\n\`\`\``, /Line 1 has "```json"/],
    ['a field given twice', `${ZOE}\n{"name": 1, "name": 2}`, /line 2 has two fields of the same name/],
    ['an unquoted comma', 'name,code\n"a\nb",1\nx, y,2\n', /line 4 has more cells.*"2" is left over.*in quotes/],
    ['a quote left open', 'name,code\nx,1\n"y,2\nz,3\n', /line 3 starts with a quote/],
    ['a quote that swallows rows', 'name,code\n"x,1\ny,2\n"z",3\n', /line 2 starts with a quote/],
    ['broken XML', '<all>\n<r><name>a</nam></r></all>', /XML is broken on line 2/],
    ['an entity of the document', '<!DOCTYPE a [<!ENTITY e "x">]><a><name>&e;</name></a>', /undefined entity/],
    ['deep JSON', `{"name": ${'['.repeat(100_000)}`, /line 1 is nested more than 64/],
    ['deep XML', '<a>'.repeat(100), /nested more than 64/],
    ['a long JSON record', `${ZOE}\n{"name": "${long}"}`, /line 2 is longer than 4 MiB/],
    ['a long CSV row', `name\nx\n${long}`, /line 3 is longer than 4 MiB/],
    ['a long XML element', `<a>\n<name>${long}</name></a>`, /line 2 is longer than 4 MiB/],
    ['a wide table', `name${',x'.repeat(2000)}\n1`, /more than 2000 columns/],
    ['gzip cut short', gzipSync(ZOE).subarray(0, -6), /gzip file is damaged/],
    ['gzip that unpacks without end', gzipSync(`PAR1${' '.repeat(40 * 2 ** 20)}`), /unpacks to more than 32 MiB/],
    ['Parquet cut short', fixture('types.parquet').subarray(0, -20), /Parquet file is damaged/],
    ['a workbook cut short', fixture('sums.xlsx').subarray(0, -200), /workbook is damaged/],
  ])('%s', async (_, file, message) => {
    await expect(recordsOf(file)).rejects.toMatchObject(refusal(message));
  });
});
