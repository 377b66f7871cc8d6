import { expect, test } from '@jest/globals';
import { adder, fakeEndpoint, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();

const ENTRIES =
  'entries { nodes { rank bestRank worstRank label model { id } score { value lower upper count } evaluations { id } } }';
const EXCLUSIONS = 'exclusions { nodes { reason evaluation { id } } }';
const modelThat = async (reply) => it.operator.model(await fakeEndpoint(reply));
const reasons = ({ exclusions }) =>
  Object.fromEntries(exclusions.nodes.map(({ evaluation, reason }) => [evaluation.id, reason]));

test('ranks best first, with shared ranks and the ranks that tests cannot rule out, page by page', async () => {
  const dataset = await it.operator.dataset(sums(100));
  for (const wrongEvery of [2, 50, 100, 50]) await it.operator.evaluate(dataset, await modelThat(adder(wrongEvery)));
  const { nodes } = (await it.operator.leaderboard([dataset], ENTRIES)).entries;
  expect(nodes.map(({ rank, bestRank, worstRank, score }) => [rank, bestRank, worstRank, score.value])).toEqual([
    [1, 1, 3, 0.99],
    [2, 1, 3, 0.98],
    [2, 1, 3, 0.98],
    [4, 4, 4, 0.5],
  ]);

  const page = async (after) =>
    (
      await it.operator.leaderboard(
        [dataset],
        `entries(first: 2, after: ${JSON.stringify(after)}) { nodes { model { id } } pageInfo { endCursor } }`,
      )
    ).entries;
  const first = await page(null);
  expect([...first.nodes, ...(await page(first.pageInfo.endCursor)).nodes]).toEqual(
    nodes.map(({ model }) => ({ model })),
  );
});

test('a rerun counts once, seeds pool without shrinking the interval, and other settings stand apart', async () => {
  const [dataset, model] = [await it.operator.dataset(sums(20)), await modelThat(adder())];
  const evaluate = (more = {}) => it.operator.evaluate(dataset, model, more);
  const [old, rerun, seeded] = [await evaluate(), await evaluate(), await evaluate({ seed: 1 })];
  for (const instruction of ['Add.', 'Sum.']) await evaluate({ strategy: { direct: { instruction } } });
  const board = await it.operator.leaderboard([dataset], `${ENTRIES} ${EXCLUSIONS}`);

  const { name: _, ...score } = rerun.metrics[0];
  expect(board.entries.nodes.find(({ label }) => label === 'chain of thought')).toMatchObject({
    score,
    evaluations: [{ id: rerun.id }, { id: seeded.id }],
  });
  expect(new Set(board.entries.nodes.map(({ label }) => label)).size).toBe(3);
  expect(reasons(board)).toEqual({ [old.id]: 'SUPERSEDED' });
});

test('ranks only complete evaluations of the same examples, and lists the rest', async () => {
  const dataset = await it.operator.dataset(sums(40));
  const sampled = await it.operator.evaluate(dataset, await modelThat(adder()), { limit: 10 });
  const paused = await it.operator.evaluate(dataset, await modelThat(() => ({ status: 401, body: {} })));
  const view = async (more = {}) => reasons(await it.operator.leaderboard([dataset], EXCLUSIONS, more));
  expect(await view()).toEqual({ [paused.id]: 'INCOMPLETE' });

  const whole = await it.operator.evaluate(dataset, await modelThat(adder()));
  expect(await view()).toEqual({ [paused.id]: 'INCOMPLETE', [sampled.id]: 'OTHER_EXAMPLES' });
  expect(await view({ sameExamplesAs: [sampled.id] })).toEqual({
    [paused.id]: 'INCOMPLETE',
    [whole.id]: 'OTHER_EXAMPLES',
  });
  expect((await view({ metric: 'F1' }))[whole.id]).toBe('NO_SUCH_METRIC');
});

test('averages several datasets with equal weight, for models that have them all', async () => {
  const datasets = [await it.operator.dataset(sums(100)), await it.operator.dataset(sums(2))];
  const model = await modelThat(adder());
  for (const dataset of datasets) await it.operator.evaluate(dataset, model);
  const partial = await it.operator.evaluate(datasets[0], await modelThat(adder(100)));
  const board = await it.operator.leaderboard(
    datasets,
    `entries { nodes { score { value count } byDataset { dataset { id } metrics { value } } } } ${EXCLUSIONS}`,
  );

  expect(board.entries.nodes).toEqual([
    {
      score: { value: 0.625, count: 102 },
      byDataset: [0.75, 0.5].map((value, index) => ({ dataset: { id: datasets[index].id }, metrics: [{ value }] })),
    },
  ]);
  expect(reasons(board)).toEqual({ [partial.id]: 'MISSING_DATASET' });
});

test('a new revision is a new entry, and a deleted model leaves', async () => {
  const [dataset, model] = [await it.operator.dataset(sums(4)), await modelThat(adder())];
  const labels = async () =>
    (await it.operator.leaderboard([dataset], ENTRIES)).entries.nodes.map(({ label }) => label);
  await it.operator.evaluate(dataset, model);
  await it.operator.mutate('updateModel', { id: model.id, endpoint: { newRevision: true } });
  await it.operator.evaluate(dataset, model);
  expect(new Set(await labels())).toEqual(new Set(['chain of thought, revision 1', 'chain of thought, revision 2']));
  await it.operator.mutate('deleteModel', { id: model.id });
  expect(await labels()).toEqual([]);
});
