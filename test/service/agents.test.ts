import { describe, expect, test } from '@jest/globals';
import { eventually, valueOf } from '../support/api.ts';
import { completion, fakeEndpoint, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const STEPS = 'outcome answer steps { thought action { name argument } observation errorKind cutOff }';
const react = (more = {}) => ({ strategy: { react: { tools: [{ calculator: {} }], ...more } } });

/** The question's first term, and how many turns the model has had on it. */
function stateOf({ messages }) {
  const at = messages.findLastIndex(({ role, content }) => role === 'user' && /^(What|Request)/.test(content));
  return {
    term: Number(/\d+/.exec(messages[at].content)![0]),
    turn: messages.slice(at).filter(({ role }) => role === 'assistant').length,
  };
}
const scripted =
  (...scripts) =>
  (request) => {
    const { term, turn } = stateOf(request);
    return scripts[term][Math.min(turn, scripts[term].length - 1)];
  };
const calling = (name, argument, content: string | null = null) =>
  completion(
    { content, tool_calls: [{ id: String(Math.random()), type: 'function', function: { name, arguments: argument } }] },
    'tool_calls',
  );

async function run(reply, more = react(), examples = sums(1)) {
  const endpoint = await fakeEndpoint(reply);
  const [dataset, model] = [await it.operator.dataset(examples), await it.operator.model(endpoint)];
  return { endpoint, dataset, model, evaluation: await it.operator.evaluate(dataset, model, more) };
}

describe('ReAct in text', () => {
  test('records each step, goes on after faults, and pools them over episodes', async () => {
    const reply = scripted(
      ['Thought: Add.\nAction: calculate[0 + 1]\nObservation: 5', 'Thought: Done.\nAction: Finish[1]'],
      ['', 'Action: guess[2]', 'Action: calculate[1 +]', 'Action: finish[]', 'x'.repeat(500_000), 'Action: finish[2]'],
      ['Action: calculate[2 + 1]'],
    );
    const { evaluation, endpoint } = await run(reply, react(), sums(3));
    const [clean, faulty, endless] = await it.operator.results(evaluation, STEPS);

    expect(clean.steps).toEqual([
      {
        thought: 'Add.',
        action: { name: 'calculate', argument: '0 + 1' },
        observation: '1',
        errorKind: null,
        cutOff: 'Observation: 5',
      },
      { thought: 'Done.', action: { name: 'finish', argument: '1' }, observation: null, errorKind: null, cutOff: null },
    ]);
    expect(faulty.steps.map(({ errorKind }) => errorKind)).toEqual([
      'NO_ACTION',
      'UNKNOWN_TOOL',
      'BAD_ARGUMENT',
      'BAD_ARGUMENT',
      'NO_ACTION',
      null,
    ]);
    expect([clean.outcome, faulty.outcome, endless.outcome, endless.steps.length]).toEqual([
      'CORRECT',
      'CORRECT',
      'TRUNCATED',
      7,
    ]);
    expect([valueOf(evaluation, 'ACTION_ERROR_RATE'), valueOf(evaluation, 'AVERAGE_TURNS')]).toEqual([5 / 13, 5]);
    expect(
      (await it.operator.evaluation(evaluation, 'actionErrors { count }')).actionErrors.map(({ count }) => count),
    ).toEqual([2, 1, 2]);
    expect(endpoint.requests[0]).toMatchObject({ stop: ['\nObservation'], max_tokens: 512 });
    expect(JSON.stringify(endpoint.requests)).not.toContain('Observation: 5');
  });

  test('a resumed episode repeats no call', async () => {
    const script = scripted(['Action: calculate[0]', 'Action: calculate[0 + 1]', 'Action: finish[1]']);
    const { evaluation, endpoint } = await run((request) =>
      stateOf(request).turn < 2 ? script(request) : { status: 402, body: {} },
    );
    endpoint.reply = script;
    await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
    expect(valueOf(await it.operator.settled(evaluation))).toBe(1);
    expect(endpoint.requests.map((request) => stateOf(request).turn)).toEqual([0, 1, 2, 2]);
  });

  test("a question's worked solution becomes a shot with real calls", async () => {
    const shots = await it.operator.dataset([
      { question: 'Half of 48?', references: ['24'], solution: 'Half is 48/2 = 24.' },
    ]);
    const { endpoint } = await run(
      () => 'Action: finish[1]',
      react({ prompt: { shots: 1, shotsDatasetId: shots.id } }),
    );
    expect(endpoint.requests[0].messages.slice(2, 5).map(({ content }) => content)).toEqual([
      expect.stringMatching(/Action: calculate\[48 ?\/ ?2\]$/),
      'Observation: 24',
      expect.stringMatching(/Action: finish\[24\]$/),
    ]);
  });

  test('fewer faults rank higher, and count as wins', async () => {
    const { dataset, evaluation: sloppy } = await run(scripted(['Hm.', 'Action: finish[1]']));
    const careful = await it.operator.evaluate(
      dataset,
      await it.operator.model(await fakeEndpoint(scripted(['Action: calculate[1]', 'Action: finish[1]']))),
      react(),
    );
    const { entries } = await it.operator.leaderboard([dataset], 'entries { nodes { label score { value } } }', {
      metric: 'ACTION_ERROR_RATE',
    });
    expect(entries.nodes).toEqual([0, 1].map((value) => ({ label: 'ReAct, calculator', score: { value } })));
    expect(
      await it.operator.get(
        `{ comparison(baselineId: "${sloppy.id}", candidateId: "${careful.id}", metric: ACTION_ERROR_RATE) { difference wins } }`,
      ),
    ).toEqual({ difference: -1, wins: 1 });
  });
});

test('native tool calls run through the same loop, and from the cache the second time', async () => {
  const reply = scripted(
    [calling('calculate', '{"expression": "0+1"}', 'Add.'), 'The answer is 1.'],
    [calling('calculate', '{"expression": '), calling('no such', '{}'), calling('finish', '{"answer": 2}')],
  );
  const { evaluation, endpoint, dataset, model } = await run(reply, react({ nativeToolCalls: true }), sums(2));
  const results = await it.operator.results(evaluation, STEPS);
  const second = endpoint.requests.find((request) => stateOf(request).term === 0 && stateOf(request).turn === 1)!;

  expect(results.map(({ outcome, steps }) => [outcome, steps.map(({ errorKind }) => errorKind)])).toEqual([
    ['CORRECT', [null, null]],
    ['CORRECT', ['BAD_ARGUMENT', 'UNKNOWN_TOOL', null]],
  ]);
  expect(second.tools.map((tool) => tool.function.name)).toEqual(['calculate', 'finish']);
  expect(second.messages.at(-1)).toEqual({
    role: 'tool',
    content: '1',
    tool_call_id: second.messages.at(-2).tool_calls[0].id,
  });
  expect((await it.operator.evaluate(dataset, model, react({ nativeToolCalls: true }))).usage).toMatchObject({
    modelCalls: 0,
    cacheHits: 5,
  });
});

test("search reads a question file's own paragraphs, and a public evaluation does not publish them", async () => {
  const rows = [
    {
      question: 'What is 0 plus 1?',
      answer: '1',
      context: [
        ['Zebras', ['They have', ' private stripes.']],
        ['Owls', ['They hoot.']],
      ],
    },
  ];
  const passages = await it.operator.import(
    { fileId: await it.operator.upload(JSON.stringify([...rows, ...rows])) },
    { kind: 'PASSAGES' },
  );
  const endpoint = await fakeEndpoint(scripted(['Action: search[zebra]', 'Action: finish[1]']));
  const [dataset, model] = [
    await it.operator.dataset(sums(1), { visibility: 'PUBLIC' }),
    await it.operator.model(endpoint, {}, { visibility: 'PUBLIC' }),
  ];
  const evaluation = await it.operator.evaluate(
    dataset,
    model,
    react({ tools: [{ passageSearch: { datasetId: passages.id, rerank: false } }] }),
  );
  const seenBy = async (api) =>
    JSON.stringify(await api.results(evaluation, `${STEPS} messages { content }`)) +
    String(await api.download(`/evaluations/${evaluation.id}/export`));

  expect([passages.kind, passages.exampleCount]).toEqual(['PASSAGES', 2]);
  expect(await seenBy(it.operator)).toMatch(/#1: Zebras.*They have private stripes/);
  expect(await seenBy(it.operator.as())).toMatch(/^(?!.*stripes).*withheld/s);
  expect(
    (await it.operator.refusal('startEvaluation', { datasetId: passages.id, modelId: model.id })).message,
  ).toContain('only be searched');
});

describe('declared tools and a judge', () => {
  const api = {
    category_name: 'Weather',
    tool_name: 'Sky Watch',
    api_name: 'Get Rain',
    required_parameters: [{ name: 'city', type: 'STRING' }],
  };
  const queries = [0, 1, 2, 3].map((index) => ({ query: `Request ${index}`, query_id: index, api_list: [api] }));
  const call = 'Action: get_rain_for_sky_watch[{"city": "Oslo"}]';
  const agent = scripted(
    ...['solved', 'unsure', 'unsolved', 'I give up'].map((answer) => [call, `Action: finish[${answer}]`]),
  );
  const judging = ({ messages }) => `Verdict: ${/answer: "(\w+)"/.exec(messages.at(-1).content)![1]}`;

  async function start(toolReply, judgeReply) {
    const [server, judge] = [await fakeEndpoint(toolReply), await fakeEndpoint(judgeReply)];
    const dataset = await it.operator.import({ fileId: await it.operator.upload(JSON.stringify(queries)) });
    const more = {
      ...react({ tools: [{ declared: { serverUrl: server.url, apiKey: 'tool-key' } }] }),
      judgeModelId: (await it.operator.model(judge)).id,
    };
    return {
      server,
      judge,
      dataset,
      evaluation: await it.operator.evaluate(dataset, await it.operator.model(await fakeEndpoint(agent)), more),
    };
  }
  const rain = () => ({ body: { error: '', response: '3 mm' } });

  test('give a pass rate, with no judge call for giving up', async () => {
    const { evaluation, server, judge, dataset } = await start(rain, judging);
    expect([dataset.answerType, valueOf(evaluation, 'PASS_RATE'), valueOf(evaluation)]).toEqual([
      'OPEN',
      1.5 / 4,
      undefined,
    ]);
    expect([server.requests.length, judge.requests.length]).toEqual([1, 3]);
    expect((await it.operator.results(evaluation, 'outcome judgment { verdict }')).slice(1, 4)).toEqual([
      { outcome: 'INCORRECT', judgment: { verdict: 'UNSURE' } },
      { outcome: 'INCORRECT', judgment: { verdict: 'UNSOLVED' } },
      { outcome: 'NO_ANSWER', judgment: null },
    ]);
    expect(JSON.stringify(await it.sql('SELECT * FROM evaluation'))).not.toContain('tool-key');
  });

  test.each([
    ["a tool's outage", () => null, judging],
    ["a judge's outage", rain, () => null],
    ['an unreadable verdict', rain, () => 'Lovely.'],
  ])("%s pauses, and is never the model's failure", async (_, toolReply, judgeReply) => {
    const { evaluation, server, judge } = await start(toolReply, judgeReply);
    expect([evaluation.status, evaluation.metrics]).toEqual(['PAUSED', []]);
    [server.reply, judge.reply] = [rain, judging];
    await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
    const resumed = await it.operator.settled(evaluation);
    expect([valueOf(resumed, 'PASS_RATE'), valueOf(resumed, 'ACTION_ERROR_RATE')]).toEqual([1.5 / 4, 0]);
  });
});

test('a collection runs three temperatures, reports the yield, and its trajectories serve as shots', async () => {
  const solvedUpTo = { 0.2: 4, 0.5: 2, 0.7: 7 };
  const endpoint = await fakeEndpoint((request) => {
    const { term, turn } = stateOf(request);
    return turn === 0
      ? `Action: calculate[${term} + 1]`
      : `Action: finish[${term < solvedUpTo[request.temperature] ? term + 1 : 0}]`;
  });
  const [questions, model] = [await it.operator.dataset(sums(10)), await it.operator.model(endpoint)];
  const { id } = (
    await it.operator.mutate(
      'startCollection',
      { name: 'tries', datasetId: questions.id, modelId: model.id, ...react() },
      'collection { id }',
    )
  ).collection;
  const collection = await eventually(async () => {
    const now = await it.operator.get(
      `{ collection(id: "${id}") { status passes { temperature solvedSoFar addedShare } dataset { id kind exampleCount trajectoryStatistics { modelTurns } } } }`,
    );
    return now.status === 'SUCCEEDED' && now;
  });

  expect(collection.passes.map(Object.values)).toEqual([
    [0.2, 4, 0.4],
    [0.5, 4, 0],
    [0.7, 7, 0.3],
  ]);
  expect(collection.dataset).toMatchObject({
    kind: 'ATTEMPTS',
    exampleCount: 30,
    trajectoryStatistics: { modelTurns: 60 },
  });
  expect(
    (await it.operator.examples(collection.dataset, 'attempt { answerIsCorrect }')).filter(
      ({ attempt }) => attempt.answerIsCorrect,
    ),
  ).toHaveLength(13);

  await it.operator.evaluate(
    await it.operator.dataset(sums(1, 50)),
    model,
    react({ prompt: { shots: 7, shotsDatasetId: collection.dataset.id } }),
  );
  const shown = JSON.stringify(endpoint.requests.at(-1)!.messages);
  expect([shown.match(/Observation: \d/g)!.length, shown.includes('finish[0]')]).toEqual([8, false]);
  expect(await (await it.operator.team()).get(`{ collection(id: "${id}") { id } }`)).toBeNull();
});
