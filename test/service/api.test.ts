import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, jest, test } from '@jest/globals';
import {
  buildSchema,
  DangerousChangeType,
  findBreakingChanges,
  findDangerousChanges,
  getIntrospectionQuery,
  isEnumType,
} from 'graphql';
import { schema } from '../../src/app.ts';
import { Api } from '../support/api.ts';
import { fakeEndpoint, sums } from '../support/fake-server.ts';
import { start, useService } from '../support/service.ts';

const it = useService();

test('every element of the schema has a description', () => {
  const roots = new Set([schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]);
  const bare = Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => {
      const members = isEnumType(type) ? type.getValues() : 'getFields' in type ? Object.values(type.getFields()) : [];
      const elements = [
        ...(roots.has(type as never) ? [] : [type]),
        ...members,
        ...members.flatMap(({ args }) => args ?? []),
      ];
      return elements.filter(({ description }) => !description).map(({ name }) => `${type.name}.${name}`);
    });
  expect(bare).toEqual([]);
});

const core = `${process.env.ERRATA_TEST_DATA}/../api.graphql`;
(existsSync(core) ? describe : describe.skip)('the API core', () => {
  test('has its types and defaults where it is served', () => {
    const promised = buildSchema(readFileSync(core, 'utf8'));
    const broken = findBreakingChanges(promised, schema).filter(({ type }) => !type.includes('REMOVED'));
    const defaults = findDangerousChanges(promised, schema).filter(
      ({ type }) => type === DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE,
    );
    expect([...broken, ...defaults]).toEqual([]);
  });
});

test('the example operations run, one after another', async () => {
  const document = readdirSync('schema/operations').map((name) => readFileSync(`schema/operations/${name}`, 'utf8'));
  const operation = (name) => document.find((text) => new RegExp(`^\\w+ ${name}\\b`, 'm').test(text))!;
  const fileId = await it.operator.upload('{"question": "What is 1 plus 1?", "answer": "2"}');
  const { dataset } = await it.operator.get(operation('ImportDataset'), { name: 'sums', fileId });
  const { model } = await it.operator.get(operation('RegisterEndpoint'), {
    name: 'adder',
    baseUrl: (await fakeEndpoint()).url,
    modelName: 'm',
  });
  const { evaluation } = await it.operator.get(operation('StartEvaluation'), {
    datasetId: dataset.id,
    modelId: model.id,
  });
  for await (const { errors } of it.operator.subscribe(operation('FollowEvaluation'), evaluation))
    expect(errors).toBeUndefined();

  expect((await it.operator.get(operation('Mistakes'), evaluation)).results.nodes).toEqual([]);
  expect((await it.operator.get(operation('Leaderboard'), { datasetIds: [dataset.id] })).entries.nodes).toMatchObject([
    { rank: 1, score: { value: 1 } },
  ]);
});

test('the number of SQL statements does not grow with the page size', async () => {
  const dataset = await it.operator.dataset(sums(12));
  const endpoint = await fakeEndpoint();
  for (let index = 0; index < 6; index++) await it.operator.evaluate(dataset, await it.operator.model(endpoint));
  // A process without a worker, whose statements are all the query's.
  const service = await start({ DATABASE_URL: it.service.platform.databaseUrl }, 'api');
  const api = new Api(service.url, it.operator.key);
  const queries = jest.spyOn(service.platform.database.logger, 'logQuery');
  async function statements(first) {
    queries.mockClear();
    await api.get(`{
      evaluations(first: ${first}) { nodes { model { team { name } } dataset { team { name } examples(first: 1) { nodes { key } } } } }
      few: evaluations(first: ${first}) { nodes { results(first: ${first}) { nodes { example { question } messages { content } } } } }
    }`);
    await api.leaderboard(
      [dataset],
      `entries(first: ${first}) { nodes { bestRank model { name } byDataset { dataset { name } metrics { value } } } }`,
    );
    return queries.mock.calls.length;
  }
  // Two branches may or may not share a batch.
  const few = await statements(1);
  expect(few).toBeGreaterThan(5);
  expect(await statements(6)).toBeLessThanOrEqual(few + 2);
  await service.stop();
});

test('a fault of the service reaches a client as an id alone', async () => {
  await it.sql('ALTER TABLE api_key RENAME TO hidden; ALTER TABLE dataset RENAME TO away');
  const query = '{ datasets { nodes { id } } }';
  const answers = [
    await it.operator.send(query),
    (await it.operator.subscribe(query).next()).value,
    await it.operator.as('key').send(query),
  ];
  await it.sql('ALTER TABLE hidden RENAME TO api_key; ALTER TABLE away RENAME TO dataset');
  for (const { errors } of answers) {
    expect(errors[0].extensions).toEqual({ code: 'INTERNAL_SERVER_ERROR', errorId: expect.any(String) });
    expect(JSON.stringify(errors)).not.toMatch(/relation|\.ts|node_modules/);
  }
});

test.each([
  ['{ nope }', {}, 'Cannot query field'],
  ['{ datasets(first: -1) { nodes { id } } }', {}, '`first` must lie'],
  ['query ($n: Int!) { datasets(first: $n) { nodes { id } } }', { n: 'x' }, 'Int cannot represent'],
  [
    'mutation { importDataset(input: { name: "a", source: { fileId: "a", examples: [] } }) { dataset { id } } }',
    {},
    'exactly one',
  ],
  ['{ datasets(first: 5000) { nodes { examples(first: 5000) { nodes { key } } } } }', {}, 'smaller pages'],
])('%s is refused with its cause', async (query, variables, cause) => {
  expect((await it.operator.send(query, variables)).errors[0].message).toContain(cause);
});

test('serves health, the explorer, introspection and GET, and refuses a broken body', async () => {
  const { url } = it.service;
  const explorer = await fetch(`${url}/graphql`, { headers: { accept: 'text/html' } });
  const broken = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{',
  });

  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  expect(await explorer.text()).toContain('<title>Errata</title>');
  expect((await it.operator.as().get(getIntrospectionQuery())).queryType.name).toBe('Query');
  expect(await (await fetch(`${url}/graphql?query={viewer{isOperator}}`)).text()).toContain('"viewer":null');
  expect([broken.status, await broken.text()]).toEqual([400, expect.stringContaining('JSON')]);
});
