import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { valueOf } from '../support/api.ts';
import { completion, fakeEndpoint, sums, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const inline = (...outputs) => ({
  predictions: outputs.map((output, index) => ({ exampleKey: String(index), output })),
});

test('predictions are read as live replies are, missing ones are NO_ANSWER, and the newest stands', async () => {
  const [dataset, model] = [await it.operator.dataset(sums(4)), await it.operator.register({ external: {} })];
  await it.operator.submit(dataset, inline('1', '2', '3', '4'), model);
  const evaluation = await it.operator.submit(dataset, inline('<think>9</think>So **1**.', 'It is 7', ''), model);

  expect(await it.operator.results(evaluation)).toEqual([
    { outcome: 'CORRECT', answer: '1' },
    { outcome: 'INCORRECT', answer: '7' },
    { outcome: 'NO_ANSWER', answer: null },
    { outcome: 'NO_ANSWER', answer: null },
  ]);
  expect(evaluation.notices[0].message).toMatch(/^1 of 4 examples have no prediction/);
  expect(
    (await it.operator.leaderboard([dataset], 'entries { nodes { selfReported score { value } } }')).entries.nodes,
  ).toEqual([{ selfReported: true, score: { value: 0.25 } }]);
  expect(
    (await it.operator.refusal('startEvaluation', { datasetId: dataset.id, modelId: model.id })).message,
  ).toContain('submitPredictions');
});

test.each([
  ['id,prediction\n0,1\n9,1\nx,1\n', /line 3: "9"; line 4: "x"/],
  ['id,prediction\n0,1\n1,1\n0,2\n', /second time: line 4: "0"/],
  ['id,prediction\n0,1\n,1\n', /line 3: there is no key/],
  ['id,question,answer\n0,Q,1\n', /mapping\.output/],
  ['id,output,response\n0,1,2\n', /could each be the output/],
  ['prediction\n1\n', /mapping\.key/],
])('the file %j is refused by name, and nothing is stored', async (text, cause) => {
  const [dataset, model] = [await it.operator.dataset(sums(2)), await it.operator.register({ external: {} })];
  const input = { datasetId: dataset.id, modelId: model.id, source: { fileId: await it.operator.upload(text) } };
  expect((await it.operator.refusal('submitPredictions', input)).message).toMatch(cause);
  expect((await it.operator.get(`{ evaluations(modelId: "${model.id}") { nodes { id } } }`)).nodes).toEqual([]);
});

test.each(['JSONL', 'CSV', 'PARQUET'])(
  "an evaluation's %s export, submitted, gets the same results",
  async (format) => {
    const dataset = await it.operator.dataset(sums(600).map((example, index) => ({ ...example, key: `-${index}` })));
    const replies = [
      (sum) => `=${sum}`,
      () => '-7',
      () => 'Hm.',
      (sum) => completion({ content: `So far ${sum} and` }, 'length'),
    ];
    const live = await it.operator.evaluate(
      dataset,
      await it.operator.model(await fakeEndpoint((request) => replies[termOf(request) % 4](termOf(request) + 1))),
    );
    const bytes = await it.operator.download(
      (await it.operator.evaluation(live, `exportPath(format: ${format})`)).exportPath,
    );
    const submitted = await it.operator.submit(dataset, { fileId: await it.operator.upload(bytes) });

    expect(valueOf(live)).toBe(0.25);
    expect(await it.operator.results(submitted)).toEqual(await it.operator.results(live));
  },
);

test('every shared case gets its outcome through the API', async () => {
  const cases = readFileSync('test/cases/answers.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const answerType of new Set(cases.map((each) => each.answerType))) {
    const ofType = cases.filter((each) => each.answerType === answerType);
    const dataset = await it.operator.dataset(
      ofType.map(({ reference }) => ({ question: 'Which?', references: [reference] })),
      { answerType },
    );
    const results = await it.operator.results(
      await it.operator.submit(dataset, inline(...ofType.map(({ output }) => output))),
      'outcome',
    );
    expect(results).toEqual(ofType.map(({ outcome }) => ({ outcome })));
  }
});

describe('re-scoring', () => {
  const RESCORING = `fromVersion toVersion changedCount previousMetrics { value } evaluation { metrics { value } }
    changes { nodes { previousOutcome previousAnswer result { outcome answer } } }`;

  /** Leaves the evaluation as a scorer that could not read its first reply would have. */
  async function age({ id }) {
    await it.sql(
      `UPDATE result SET outcome = 'NO_ANSWER', answer = NULL, observations = '{"ACCURACY":[0,1]}' WHERE evaluation_id = $1 AND position = 0`,
      [id],
    );
    await it.sql(
      `UPDATE evaluation SET scorer_version = 0, metrics = '[{"name":"ACCURACY","value":0.5}]' WHERE id = $1`,
      [id],
    );
  }

  test('lists what changed, calls no model, and brings the evaluation back to its leaderboard', async () => {
    const endpoint = await fakeEndpoint((request) => String(termOf(request) + 1));
    const dataset = await it.operator.dataset(sums(2));
    const old = await it.operator.evaluate(dataset, await it.operator.model(endpoint));
    await age(old);
    await it.operator.submit(dataset, inline('1'));
    const excluded = async () =>
      (await it.operator.leaderboard([dataset], 'exclusions { nodes { reason } }')).exclusions.nodes;
    expect(await excluded()).toEqual([{ reason: 'OTHER_SCORER' }]);

    const { rescoring } = await it.operator.mutate('rescoreEvaluation', { id: old.id }, `rescoring { ${RESCORING} }`);
    expect(rescoring).toMatchObject({
      fromVersion: 0,
      changedCount: 1,
      previousMetrics: [{ value: 0.5 }],
      evaluation: { metrics: [{ value: 1 }] },
    });
    expect(rescoring.changes.nodes).toEqual([
      { previousOutcome: 'NO_ANSWER', previousAnswer: null, result: { outcome: 'CORRECT', answer: '1' } },
    ]);
    expect(
      (await it.operator.mutate('rescoreEvaluation', { id: old.id }, 'rescoring { changedCount }')).rescoring
        .changedCount,
    ).toBe(0);
    expect((await it.operator.evaluation(old, `rescorings { ${RESCORING} }`)).rescorings).toEqual([rescoring]);
    expect([await excluded(), endpoint.requests.length]).toEqual([[], 2]);
  });

  test("a dataset's team re-scores its whole leaderboard, and another team only its own part", async () => {
    const [host, guest] = [await it.operator.team(), await it.operator.team()];
    const dataset = await host.dataset(sums(2), { visibility: 'PUBLIC' });
    const submit = async (api) =>
      api.submit(dataset, inline('1', '2'), await api.register({ external: {} }, { visibility: 'PUBLIC' }));
    const both = [await submit(host), await submit(guest)];
    async function rescoredBy(api) {
      await Promise.all(both.map(age));
      return (
        await api.mutate('rescoreLeaderboard', { datasetIds: [dataset.id] }, 'rescorings { evaluation { id } }')
      ).rescorings.map(({ evaluation }) => evaluation.id);
    }
    expect(await rescoredBy(guest)).toEqual([both[1].id]);
    expect(await rescoredBy(host)).toEqual([both[1].id, both[0].id]);
  });
});
