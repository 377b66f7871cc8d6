import { expect, test } from '@jest/globals';
import { adder, fakeEndpoint, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();

const scoring = (dataset, isRight: (index: number) => boolean, api = it.operator) =>
  api.submit(dataset, {
    predictions: sums(dataset.exampleCount).map((_, index) => ({
      exampleKey: String(index),
      output: String(isRight(index) ? index + 1 : -1),
    })),
  });
const compare = (baseline, candidate, selection, metric = 'ACCURACY') =>
  `{ comparison(baselineId: "${baseline.id}", candidateId: "${candidate.id}", metric: ${metric}) { ${selection} } }`;

test('12 wins, 2 losses and 186 ties give p = 0.0129, and the flips can be read', async () => {
  const dataset = await it.operator.dataset(sums(200));
  const [baseline, candidate] = [
    await scoring(dataset, (index) => index >= 12),
    await scoring(dataset, (index) => index < 198),
  ];
  const comparison = await it.operator.get(
    compare(
      baseline,
      candidate,
      `difference lower pValue test wins losses ties detectableDifference
      flips(direction: LOSS) { nodes { baseline { outcome } candidate { outcome example { key } } } }`,
    ),
  );
  expect(comparison).toMatchObject({
    difference: 0.05,
    pValue: expect.closeTo(0.0129, 4),
    test: 'EXACT_MCNEMAR',
    wins: 12,
    losses: 2,
    ties: 186,
  });
  expect(Math.min(comparison.lower, comparison.detectableDifference)).toBeGreaterThan(0);
  expect(comparison.flips.nodes).toEqual(
    ['198', '199'].map((key) => ({
      baseline: { outcome: 'CORRECT' },
      candidate: { outcome: 'INCORRECT', example: { key } },
    })),
  );
  expect(await it.operator.as().get(compare(baseline, candidate, 'pValue'))).toBeNull();
});

test('a comparison covers the shared examples, and says why there is none', async () => {
  const dataset = await it.operator.dataset(sums(100));
  const sampled = await it.operator.evaluate(dataset, await it.operator.model(await fakeEndpoint(adder())), {
    limit: 30,
  });
  const whole = await scoring(dataset, (index) => index % 4 !== 0);
  const elsewhere = await scoring(await it.operator.dataset(sums(3)), () => true);
  const error = async (query) => (await it.operator.send(query)).errors[0].message;

  expect(await it.operator.get(compare(whole, sampled, 'count ties pValue'))).toEqual({
    count: 30,
    ties: 30,
    pValue: 1,
  });
  expect(await error(compare(whole, elsewhere, 'count'))).toContain('different datasets');
  expect(await error(compare(whole, sampled, 'count', 'F1'))).toContain('has no F1');
});

test('metrics and leaderboards can be sliced by tag', async () => {
  const dataset = await it.operator.dataset(
    sums(10).map((example, index) => ({
      ...example,
      tags: index < 9 ? [{ name: 'level', value: index < 6 ? 'easy' : 'hard' }] : [],
    })),
  );
  const [broad, narrow] = [await scoring(dataset, (index) => index < 7), await scoring(dataset, (index) => index >= 6)];
  const board = await it.operator
    .get(`{ leaderboard(datasetIds: ["${dataset.id}"], metric: ACCURACY, tag: { name: "level", value: "hard" }) {
    datasets { tags { value count } } entries { nodes { evaluations { id } score { value count } } } } }`);

  expect(
    (await it.operator.evaluation(broad, 'slices(tag: "level") { value metrics { value count } }')).slices,
  ).toEqual([
    { value: 'easy', metrics: [{ value: 1, count: 6 }] },
    { value: 'hard', metrics: [{ value: expect.closeTo(1 / 3), count: 3 }] },
  ]);
  expect(board.datasets[0].tags).toEqual([
    { value: 'easy', count: 6 },
    { value: 'hard', count: 3 },
  ]);
  expect(board.entries.nodes.map(({ evaluations, score }) => [evaluations[0].id, score.count])).toEqual([
    [narrow.id, 3],
    [broad.id, 3],
  ]);
});

test('seeds show their mean and standard deviation', async () => {
  const endpoint = await fakeEndpoint();
  const [dataset, model] = [await it.operator.dataset(sums(20)), await it.operator.model(endpoint)];
  for (const [seed, wrongEvery] of [2, 4, 10].entries()) {
    endpoint.reply = adder(wrongEvery);
    await it.operator.evaluate(dataset, model, { seed, sampling: { temperature: 1 } });
  }
  const { entries } = await it.operator.leaderboard(
    [dataset],
    'entries { nodes { score { value count } seedSpread { seeds mean standardDeviation } } }',
  );
  const mean = expect.closeTo(0.71667, 4);
  expect(entries.nodes).toEqual([
    {
      score: { value: mean, count: 20 },
      seedSpread: { seeds: [0, 1, 2], mean, standardDeviation: expect.closeTo(0.20207, 4) },
    },
  ]);
});

test("the list of leaderboards and a subscription show nothing of another team's private work", async () => {
  const [host, guest] = [await it.operator.team('host'), await it.operator.team()];
  const dataset = await host.dataset(sums(4), { visibility: 'PUBLIC' });
  const listed = async () =>
    (await host.get('{ leaderboards(team: "host") { nodes { metric availableMetrics datasets { id } } } }')).nodes;
  const updates = host.subscribe(
    `subscription { it: leaderboardUpdated(datasetIds: ["${dataset.id}"], metric: ACCURACY) { entries { nodes { score { value } } } } }`,
  );
  const next = async () => (await updates.next()).value.data.it.entries.nodes;

  expect(await next()).toEqual([]);
  await scoring(dataset, () => true, guest);
  expect(await listed()).toEqual([]);
  await new Promise((resolve) => setTimeout(resolve, 250));
  await scoring(dataset, (index) => index < 2, host);
  expect(await next()).toEqual([{ score: { value: 0.5 } }]);
  expect(await listed()).toEqual([
    { metric: 'ACCURACY', availableMetrics: ['ACCURACY'], datasets: [{ id: dataset.id }] },
  ]);
  await updates.return(undefined);
});
