import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Api } from '../support/api.ts';
import { fakeEndpoint, gate, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
let stranger: Api;
beforeAll(async () => {
  stranger = await it.operator.team('stranger');
});

const sees = async (api, id) => (await api.get('query ($id: ID!) { node(id: $id) { id } }', { id }))?.id === id;

async function evaluated(datasetVisibility, modelVisibility, more = {}) {
  const endpoint = await fakeEndpoint();
  const dataset = await it.operator.dataset(sums(2), { visibility: datasetVisibility });
  const model = await it.operator.model(endpoint, {}, { visibility: modelVisibility });
  const evaluation = await it.operator.evaluate(dataset, model, more);
  const [result] = await it.operator.results(evaluation, 'id example { id }');
  return { endpoint, dataset, model, evaluation, result };
}

test.each([
  ['PRIVATE', 'PRIVATE'],
  ['PUBLIC', 'PRIVATE'],
  ['PRIVATE', 'PUBLIC'],
  ['PUBLIC', 'PUBLIC'],
])('with a %s dataset and a %s model, others see by every road only what is public', async (ofDataset, ofModel) => {
  const { dataset, model, evaluation, result } = await evaluated(ofDataset, ofModel);
  const [datasetShows, modelShows] = [ofDataset === 'PUBLIC', ofModel === 'PUBLIC'];
  const bothShow = datasetShows && modelShows;
  const ids = [dataset.id, result.example.id, model.id, evaluation.id, result.id];
  expect(await Promise.all(ids.map((id) => sees(it.operator, id)))).toEqual(ids.map(() => true));

  for (const api of [stranger, it.operator.as()]) {
    const lists = JSON.stringify(
      await api.send('{ datasets { nodes { id } } models { nodes { id } } evaluations { nodes { id } } }'),
    );
    const { data } = await api.send(
      `{ dataset(name: "operator/${dataset.name}") { id } model(name: "operator/${model.name}") { id } bare: model(name: "${model.name}") { id } }`,
    );
    const board = await api.leaderboard([dataset], 'entries { nodes { rank } } exclusions { nodes { reason } }');
    const { value: event } = await api
      .subscribe(`subscription { evaluationUpdated(id: "${evaluation.id}") { id } }`)
      .next();

    expect(await Promise.all(ids.map((id) => sees(api, id)))).toEqual([
      datasetShows,
      datasetShows,
      modelShows,
      bothShow,
      bothShow,
    ]);
    expect([dataset, model, evaluation].map(({ id }) => lists.includes(id))).toEqual([
      datasetShows,
      modelShows,
      bothShow,
    ]);
    expect([data.dataset, data.model, data.bare].map(Boolean)).toEqual([datasetShows, modelShows, false]);
    expect(board).toEqual(
      datasetShows ? { entries: { nodes: bothShow ? [{ rank: 1 }] : [] }, exclusions: { nodes: [] } } : null,
    );
    expect(event.errors?.[0].extensions.code).toBe(bothShow ? undefined : 'NOT_FOUND');
  }
});

test('a public evaluation shows neither its endpoint nor shots from a private dataset', async () => {
  const shots = await it.operator.dataset([{ question: 'Unpublished?', references: ['5'] }]);
  const { evaluation } = await evaluated('PUBLIC', 'PUBLIC', {
    strategy: { direct: { shots: 1, shotsDatasetId: shots.id } },
  });
  const view = async (api) =>
    JSON.stringify(
      await api.evaluation(evaluation, 'model { endpoint { baseUrl } } results { nodes { messages { content } } }'),
    );
  expect(await view(it.operator)).toMatch(/127\.0\.0\.1.*Unpublished/);
  expect(await view(stranger)).not.toMatch(/127\.0\.0\.1|Unpublished/);
});

test("only a thing's own team may run or change it", async () => {
  const { dataset, model, evaluation } = await evaluated('PUBLIC', 'PUBLIC');
  const fileId = await it.operator.upload('{"question": "Q", "answer": "1"}');
  const attempts = {
    startEvaluation: { datasetId: dataset.id, modelId: model.id },
    cancelEvaluation: { id: evaluation.id },
    resumeEvaluation: { id: evaluation.id },
    rescoreEvaluation: { id: evaluation.id },
    submitPredictions: { datasetId: dataset.id, modelId: model.id, source: { predictions: [] } },
    updateDataset: { id: dataset.id, name: 'mine' },
    deleteDataset: { id: dataset.id },
    updateModel: { id: model.id, name: 'mine' },
    deleteModel: { id: model.id },
    importDataset: { name: 'mine', source: { fileId } },
  };
  for (const [mutation, input] of Object.entries(attempts)) {
    expect((await stranger.refusal(mutation, input)).code).toMatch(/^(FORBIDDEN|NOT_FOUND)$/);
  }
});

test("withdrawing a model ends an outsider's subscription", async () => {
  const { endpoint, dataset, model } = await evaluated('PUBLIC', 'PUBLIC');
  endpoint.reply = () => gate().opened;
  const { id } = await it.operator.start(dataset, model, { strategy: { direct: {} } });
  const statuses: string[] = [];
  for await (const { data } of stranger.subscribe(`subscription { evaluationUpdated(id: "${id}") { status } }`)) {
    statuses.push(data.evaluationUpdated.status);
    await it.operator.mutate('updateModel', { id: model.id, visibility: 'PRIVATE' });
  }
  expect(statuses).toEqual([expect.stringMatching(/QUEUED|RUNNING/)]);
});

describe('keys', () => {
  const create = 'mutation { createTeam(input: { name: "x" }) { apiKey } }';

  test('are stored only as hashes, and name their team', async () => {
    expect(await stranger.get('{ viewer { isOperator team { name } } }')).toEqual({
      isOperator: false,
      team: { name: 'stranger' },
    });
    expect(await it.operator.as().get('{ viewer { isOperator } }')).toBeNull();
    expect(JSON.stringify(await it.sql('SELECT * FROM api_key'))).not.toContain(stranger.key);
  });

  test('are needed for mutations and uploads, over HTTP and WebSocket', async () => {
    expect((await stranger.send(create)).errors[0].extensions.code).toBe('FORBIDDEN');
    expect((await it.operator.as().send(create)).errors[0].extensions.code).toBe('UNAUTHENTICATED');
    expect((await it.operator.as().subscribe(create).next()).value.errors[0].extensions.code).toBe('UNAUTHENTICATED');
    expect((await fetch(`${it.service.url}/files`, { method: 'POST', body: 'x' })).status).toBe(401);
  });

  test('that are wrong are refused, not taken for none', async () => {
    const wrong = it.operator.as('wrong');
    expect(await wrong.send('{ viewer { isOperator } }')).toMatchObject({
      status: 401,
      errors: [{ message: expect.stringContaining('not known') }],
    });
    await expect(wrong.subscribe('{ viewer { isOperator } }').next()).rejects.toMatchObject({ code: 4401 });
  });
});

describe('the address rule', () => {
  test.each(['127.0.0.1', 'localhost', '[::1]', '[::ffff:127.0.0.1]', '2130706433', '0x7f.1'])(
    'refuses %s to a team',
    async (host) => {
      const baseUrl = (await fakeEndpoint()).url.replace('127.0.0.1', host);
      const { code } = await stranger.refusal('registerModel', {
        name: 'm',
        source: { endpoint: { baseUrl, modelName: 'm' } },
      });
      expect(code).toBe('FORBIDDEN');
    },
  );

  test.each(['127.0.0.1', 'localhost'])('holds for %s at the moment of the call', async (host) => {
    const endpoint = await fakeEndpoint();
    const model = await it.operator.model({ url: endpoint.url.replace('127.0.0.1', host) });
    await it.sql(`UPDATE model SET source = source || '{"reach": "public"}' WHERE id = $1`, [model.id]);
    const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(1)), model);
    expect([evaluation.status, evaluation.statusReason, endpoint.requests]).toEqual([
      'PAUSED',
      expect.stringContaining('loopback'),
      [],
    ]);
  });
});
