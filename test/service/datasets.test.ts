import { describe, expect, test } from '@jest/globals';
import { sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const byName = (name, version?) =>
  it.operator.get('query ($name: String!, $version: Int) { dataset(name: $name, version: $version) { id version } }', {
    name,
    version,
  });

describe('importing', () => {
  test("reads GSM8K's shape, and gives inline examples of equal content the same digest", async () => {
    const rows = [{ question: 'How many?', answer: 'Twice 600 is <<2*600=1200>>1200.\n#### 1200' }];
    const fromLines = await it.operator.import({ fileId: await it.operator.upload(jsonLines(rows)) });
    const fromArray = await it.operator.import({
      fileId: await it.operator.upload(JSON.stringify(rows, null, 2), 'a.json'),
    });
    const example = { question: 'How many?', references: ['1200'], solution: 'Twice 600 is 1200.' };
    const inline = await it.operator.dataset([example]);

    expect(await it.operator.examples(fromLines, 'key question references solution')).toEqual([
      { key: '0', ...example },
    ]);
    expect(fromLines.answerType).toBe('NUMBER');
    expect(new Set([fromLines.digest, fromArray.digest, inline.digest]).size).toBe(1);
  });

  test('returns the same version for a repeat, even at once, and the next for other content', async () => {
    const repeats = await Promise.all([1, 2, 3, 4, 5, 6].map(() => it.operator.dataset(sums(3), { name: 'sums' })));
    const second = await it.operator.dataset(sums(4), { name: 'sums' });

    expect(new Set(repeats.map(({ id }) => id)).size).toBe(1);
    expect(await byName('sums')).toEqual({ id: second.id, version: 2 });
    expect(await byName('sums', 1)).toEqual({ id: repeats[0].id, version: 1 });
    expect(await it.sql('SELECT FROM example WHERE dataset_id NOT IN (SELECT id FROM dataset)')).toEqual([]);
  });

  test('reads a file of many chunks whole', async () => {
    const rows = sums(3000).map(({ question, references }) => ({
      question: `${'é'.repeat(500)}${question}`,
      answer: references[0],
    }));
    const dataset = await it.operator.import({ fileId: await it.operator.upload(jsonLines(rows)) });
    expect((await it.operator.examples(dataset)).map(({ question }) => question)).toEqual(
      rows.map(({ question }) => question),
    );
  });

  test('keeps any text exactly', async () => {
    const example = { key: 'a\tb\\N', question: 'NUL \0, 😀, \\n\r\n"quoted"', references: ['\\.'] };
    expect(await it.operator.examples(await it.operator.dataset([example]))).toEqual([example]);
  });

  test('stores nothing of a file with bad rows, and names their lines', async () => {
    const good = { question: 'Fine?', answer: 'yes' };
    const [before] = await it.sql('SELECT count(*) FROM example');
    const fileId = await it.operator.upload(jsonLines([...Array(2500).fill(good), { question: 'No answer?' }, good]));
    const missing = await it.operator.refusal('importDataset', { name: 'bad', source: { fileId } });
    const brokenId = await it.operator.upload(`${jsonLines(Array(2500).fill(good))}{"question": "cut`);
    const broken = await it.operator.refusal('importDataset', { name: 'bad', source: { fileId: brokenId } });

    expect(missing.message).toContain('line 2501');
    expect(broken.message).toMatch(/line 2,?501/i);
    expect(await it.sql('SELECT count(*) FROM example')).toEqual([before]);
    expect(await byName('bad')).toBeNull();
  });

  test("keys by position when a file's ids repeat, and refuses typed keys that do", async () => {
    const rows = ['x', 'x'].map((id, index) => ({ id, question: `Q${index}?`, answer: '1' }));
    const dataset = await it.operator.import({ fileId: await it.operator.upload(jsonLines(rows)) });
    const examples = rows.map(({ question }) => ({ question, references: ['1'] }));

    expect((await it.operator.examples(dataset)).map(({ key }) => key)).toEqual(['0', '1']);
    expect(dataset.notices[0].code).toBe('KEYS_ARE_POSITIONS');
    expect(dataset.digest).toBe((await it.operator.dataset(examples)).digest);
    const source = { examples: examples.map((example) => ({ ...example, key: 'x' })) };
    expect((await it.operator.refusal('importDataset', { name: 'twice', source })).message).toContain('"x"');
  });

  test.each([
    [['1', '2.5', '1,000'], 'NUMBER', []],
    [['yes', 'No', 'true'], 'YES_NO', []],
    [['yes', 'Lima', '7'], 'TEXT', []],
    [['A', 'C'], 'CHOICE', []],
    [['1', '2', '3', '4', 'Mrs. Hill'], 'NUMBER', ['SOME_TEXT_ANSWERS']],
  ])('takes the references %j for %s', async (references, answerType, notices) => {
    const dataset = await it.operator.dataset(
      references.map((reference) => ({ question: 'Which?', references: [reference] })),
    );
    expect([dataset.answerType, dataset.notices.map(({ code }) => code)]).toEqual([answerType, notices]);
  });

  test.each([
    [{ source: { examples: [] } }, 'no examples'],
    [{ source: { examples: [{ question: ' ', references: ['1'] }] } }, 'examples[0]: the question is empty'],
    [{ source: { examples: [{ question: 'Q', references: [] }] } }, 'no reference'],
    [{ source: { examples: [{ question: 'Q', references: ['Lima'] }] }, answerType: 'NUMBER' }, '"Lima"'],
    [{ source: { fileId: 'nope\0' } }, 'There is no file'],
    [{ source: { examples: sums(1) }, name: 'a/b' }, 'not a usable name'],
  ])('refuses %j', async (input, cause) => {
    expect((await it.operator.refusal('importDataset', { name: 'refused', ...input })).message).toContain(cause);
  });

  test('keeps equal bytes once for each team', async () => {
    const other = await it.operator.team();
    const [first, again, theirs] = [
      await it.operator.upload('same'),
      await it.operator.upload('same'),
      await other.upload('same'),
    ];
    expect(again).toBe(first);
    expect(theirs).not.toBe(first);
  });
});

test('renaming takes every version along, and a deleted version number is not used again', async () => {
  const first = await it.operator.dataset(sums(1), { name: 'old' });
  const second = await it.operator.dataset(sums(2), { name: 'old' });
  await it.operator.dataset(sums(1), { name: 'taken' });

  expect((await it.operator.refusal('updateDataset', { id: first.id, name: 'taken' })).code).toBe('NAME_TAKEN');
  await it.operator.mutate('updateDataset', { id: first.id, name: 'new' });
  expect([await byName('old'), await byName('new')]).toEqual([null, { id: second.id, version: 2 }]);
  await it.operator.mutate('deleteDataset', { id: second.id });
  expect(await byName('new')).toEqual({ id: first.id, version: 1 });
  expect((await it.operator.dataset(sums(3), { name: 'new' })).version).toBe(3);
});

test('lists page by key, so that a new dataset shifts nothing', async () => {
  const team = await it.operator.team();
  for (const name of ['a_1', 'a_2', 'a_3', 'ab4']) await team.dataset(sums(1), { name });
  const query =
    'query ($after: String) { datasets(first: 2, after: $after, search: "A_") { nodes { name } pageInfo { hasNextPage endCursor } } }';
  const first = await team.get(query);
  await team.dataset(sums(1), { name: 'a_5' });
  const second = await team.get(query, { after: first.pageInfo.endCursor });

  expect([...first.nodes, ...second.nodes].map(({ name }) => name)).toEqual(['a_3', 'a_2', 'a_1']);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect((await team.send(query, { after: 'junk' })).errors[0].message).toContain('not a cursor');
});
