import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { catalog } from '../../src/datasets/sources/catalog-entries.ts';
import { listen, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const data = process.env.ERRATA_TEST_DATA;
const released = data ? JSON.parse(readFileSync(`${data}/sources.json`, 'utf8')) : [];
const downloads: string[] = [];
let isTampered = false;

const mirror = await listen(({ url }, response) => {
  downloads.push(url!);
  const path = `${data}/${released.find((source) => source.url.endsWith(url))?.file}`;
  if (isTampered) response.end('{"question": "Q?", "answer": "1"}');
  else if (existsSync(path)) response.end(readFileSync(path));
  else response.writeHead(404).end();
});
const cdn = await listen(({ headers }, response) =>
  response.end(`{"question": "Token ${headers.authorization}?", "answer": "1"}`),
);
const hub = await listen(({ url, headers }, response) => {
  const isFound = url === '/datasets/org/set/resolve/v1/data/test%20a.jsonl' && headers.authorization === 'Bearer hf_1';
  response.writeHead(isFound ? 302 : 401, { location: cdn.origin }).end();
});
const it = useService(() => ({ ERRATA_CATALOG_MIRROR: mirror.origin, HF_ENDPOINT: hub.origin }));
const keysOf = async (dataset) => (await it.operator.examples(dataset)).map(({ key }) => key);

describe('files', () => {
  const preview = (input) =>
    it.operator.get(
      `query ($input: PreviewDatasetInput!) { previewDataset(input: $input) { userErrors { message } preview {
        file { container columns mapping { question references } } answerType examples { where key question references } badRows { where } } } }`,
      { input },
    );

  test("a spreadsheet's file, also compressed, gives the digest of the clean one", async () => {
    const saved = readFileSync('test/cases/sums-from-a-spreadsheet.csv');
    const clean = await it.operator.dataset([
      { question: "What is the agent's code; in full?", references: ['007'] },
      { question: 'How many grains?', references: ['9007199254740993'] },
    ]);
    for (const bytes of [saved, gzipSync(saved)])
      expect((await it.operator.import({ fileId: await it.operator.upload(bytes) })).digest).toBe(clean.digest);
  });

  test('a preview shows what a mapping would read, and stores nothing', async () => {
    const source = { fileId: await it.operator.upload('ask,truth\nOne?,1\nNone?,\nTwo?,2\n') };
    const mapping = { question: ['ask'], references: 'truth' };
    const before = await it.sql('SELECT id FROM dataset');

    expect((await preview({ source })).userErrors[0].message).toContain('mapping.question');
    expect((await preview({ source, mapping, first: 1 })).preview).toEqual({
      file: { container: 'csv', columns: ['ask', 'truth'], mapping },
      answerType: 'NUMBER',
      examples: [{ where: 'line 2', key: '0', question: 'One?', references: ['1'] }],
      badRows: [{ where: 'line 3' }],
    });
    expect(await it.sql('SELECT id FROM dataset')).toEqual(before);
  });

  test.each(['JSONL', 'CSV', 'PARQUET'])('a %s export imports with the same digest', async (format) => {
    const dataset = await it.operator.dataset([
      {
        key: '=1',
        question: '=SUM(A1)\r\n half \ud83d, NUL \0 ',
        references: ['-7', '#### 1,5'],
        tags: [
          { name: '2', value: '@x' },
          { name: '10', value: '' },
        ],
      },
      { key: '007', question: "'Which?", references: ['B'], choices: ['+a', '"b"'], solution: '\tSo.' },
      ...sums(2500).map((example, index) => ({ ...example, key: `k${index}` })),
    ]);
    const { exportPath } = await it.operator.get(
      `{ dataset(name: "${dataset.name}") { exportPath(format: ${format}) } }`,
    );
    const bytes = await it.operator.download(exportPath);

    expect((await it.operator.import({ fileId: await it.operator.upload(bytes) })).digest).toBe(dataset.digest);
    expect((await fetch(`${it.service.url}${exportPath}`)).status).toBe(404);
  });
});

describe('downloads', () => {
  test("a file of a Hugging Face dataset imports, and the token stays with the hub's own host", async () => {
    const file = { repository: 'org/set', revision: 'v1', file: 'data/test a.jsonl' };
    const refusal = (change) =>
      it.operator.refusal('importDataset', { name: 'hub', source: { hub: { ...file, ...change } } });
    const [example] = await it.operator.examples(await it.operator.import({ hub: { ...file, token: 'hf_1' } }));

    expect(example.question).toBe('Token undefined?');
    expect((await refusal({})).message).toMatch(/HTTP 401.*token/);
    expect((await refusal({ file: '../../api/whoami' })).code).toBe('INVALID');
  });

  test('a catalog file with another hash is refused, as is an unknown name', async () => {
    isTampered = true;
    const tampered = await (
      await it.operator.team()
    ).refusal('importDataset', { name: 'a', source: { catalogName: 'gsm8k' } });
    isTampered = false;
    expect(tampered.message).toContain('not the pinned');
    expect(
      (await it.operator.refusal('importDataset', { name: 'a', source: { catalogName: 'gsm9k' } })).message,
    ).toContain('gsm8k');
  });

  (data ? describe : describe.skip)('of the real files', () => {
    test.each(catalog)(
      '$name has $exampleCount examples and shows its licence',
      async ({ name, exampleCount, licence }) => {
        const questions = /positive|negative/.test(name)
          ? await it.operator.import({ catalogName: 'nat-strategyqa-train' })
          : null;
        const dataset = await it.operator.import({ catalogName: name }, { questionsDatasetId: questions?.id });
        expect([dataset.exampleCount, dataset.notices[0].message]).toEqual([
          exampleCount,
          expect.stringContaining(licence),
        ]);
        expect(dataset.answerType).toBe(
          /process|toolbench/.test(name)
            ? 'OPEN'
            : /logical|tracking/.test(name)
              ? 'CHOICE'
              : /hotpot/.test(name)
                ? 'TEXT'
                : /strategy|sports/.test(name)
                  ? 'YES_NO'
                  : 'NUMBER',
        );
      },
    );

    test("happen once, and exclusion finds the 291 questions that NAT's StrategyQA sets share", async () => {
      const importBoth = () =>
        Promise.all(
          ['nat-strategyqa', 'nat-strategyqa-train'].map((catalogName) => it.operator.import({ catalogName })),
        );
      const [testSet, trainSet] = await importBoth();
      downloads.length = 0;
      await importBoth();
      const rest = await it.operator.import({
        derived: { datasetIds: [testSet.id], excludeDatasetIds: [trainSet.id] },
      });
      expect([rest.exampleCount, downloads]).toEqual([500 - 291, []]);
    });
  });
});

describe('derived datasets', () => {
  const tagged = sums(6).map((example, index) => ({
    ...example,
    key: `k${index}`,
    tags: [
      { name: 'grade', value: String(index % 3) },
      { name: 'half', value: index < 3 ? 'low' : 'high' },
    ],
  }));

  test('merge in order, filter by key and by tag, and leave out excluded questions', async () => {
    const [dataset, more] = [await it.operator.dataset(tagged), await it.operator.dataset(sums(1, 50))];
    const excluded = await it.operator.dataset([{ question: ' what is 4 PLUS 1', references: ['x'] }]);
    const derive = (rest) => it.operator.import({ derived: { datasetIds: [dataset.id], ...rest } });
    const tags = [
      ['grade', '0'],
      ['grade', '1'],
      ['half', 'high'],
    ].map(([name, value]) => ({ name, value }));

    expect((await derive({})).digest).toBe(dataset.digest);
    expect(await keysOf(await derive({ datasetIds: [more.id, dataset.id], keys: ['k1', '0'] }))).toEqual(['0', 'k1']);
    expect(await keysOf(await derive({ tags }))).toEqual(['k3', 'k4']);
    const rest = await derive({ tags, excludeDatasetIds: [excluded.id] });
    expect([await keysOf(rest), rest.notices[0].message]).toEqual([['k3'], expect.stringMatching(/: 1 of/)]);
  });

  test('a split follows its seed, covers everything once, and keeps duplicates together', async () => {
    const { id } = await it.operator.dataset([...sums(50), ...sums(50)]);
    const part = async (split) =>
      (await it.operator.examples(await it.operator.import({ derived: { datasetIds: [id], split } }))).map(
        ({ question }) => question,
      );
    const [train, held] = [await part({ to: 0.8 }), await part({ from: 0.8 })];

    expect([train.length, held.length, held.filter((question) => train.includes(question))]).toEqual([80, 20, []]);
    expect(await part({ from: 0.8 })).toEqual(held);
    expect(await part({ from: 0.8, seed: 1 })).not.toEqual(held);
  });

  test("refuse unknown keys, mixed answer types and other teams' private datasets", async () => {
    const [numbers, words] = [
      await it.operator.dataset(tagged),
      await it.operator.dataset([{ question: 'Who?', references: ['Ada'] }]),
    ];
    const refusal = async (api, derived) =>
      (await api.refusal('importDataset', { name: 'd', source: { derived } })).message;
    expect(await refusal(it.operator, { datasetIds: [numbers.id], keys: ['k1', 'k9'] })).toContain('"k9"');
    expect(await refusal(it.operator, { datasetIds: [numbers.id, words.id] })).toContain('NUMBER and TEXT');
    expect(await refusal(await it.operator.team(), { datasetIds: [numbers.id] })).toContain('There is no dataset');
  });
});
