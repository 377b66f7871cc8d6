import { describe, expect, test } from '@jest/globals';
import { eventually, valueOf } from '../support/api.ts';
import { adder, completion, fakeEndpoint, gate, sums, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();

async function setUp(examples = sums(20), reply?, settings = {}) {
  const endpoint = await fakeEndpoint(reply);
  return { endpoint, dataset: await it.operator.dataset(examples), model: await it.operator.model(endpoint, settings) };
}

describe('scores', () => {
  test('an evaluation stores every result in order, with its transcript and an interval', async () => {
    const { dataset, model } = await setUp(sums(300));
    const evaluation = await it.operator.evaluate(dataset, model);
    const results = await it.operator.results(
      evaluation,
      'outcome answer score(metric: ACCURACY) example { key } messages { role content }',
    );

    expect(evaluation).toMatchObject({ status: 'SUCCEEDED', progress: { done: 300, total: 300 } });
    expect(evaluation.usage).toEqual({ modelCalls: 300, cacheHits: 0, promptTokens: 3000 });
    expect(evaluation.metrics).toEqual([
      { name: 'ACCURACY', value: 0.75, lower: expect.closeTo(0.698, 3), upper: expect.closeTo(0.7956, 3), count: 300 },
    ]);
    expect(results.map(({ example }) => example.key)).toEqual(sums(300).map((_, index) => String(index)));
    expect(results[1]).toMatchObject({ outcome: 'CORRECT', answer: '2', score: 1 });
    expect(results[1].messages).toEqual([
      { role: 'SYSTEM', content: expect.stringContaining('step by step') },
      { role: 'USER', content: 'What is 1 plus 1?' },
      { role: 'ASSISTANT', content: 'The answer is 2.' },
    ]);
    const wrong = await it.operator.evaluation(
      evaluation,
      'results(first: 2, outcome: INCORRECT) { nodes { example { key } } }',
    );
    expect(wrong.results.nodes.map(({ example }) => example.key)).toEqual(['0', '4']);
  });

  test('all five outcomes count in the denominator', async () => {
    const replies = [
      'The answer is 1.',
      'The answer is 7.',
      'I cannot say.',
      completion({ content: 'First take 4 and' }, 'length'),
      { status: 400, body: { error: { message: 'Too long.', code: 'context_length_exceeded' } } },
    ];
    const { dataset, model } = await setUp(sums(5), (request) => replies[termOf(request)]);
    const evaluation = await it.operator.evaluate(dataset, model);
    const results = await it.operator.results(evaluation, 'outcome rejection');

    expect(results.map(({ outcome }) => outcome)).toEqual([
      'CORRECT',
      'INCORRECT',
      'NO_ANSWER',
      'TRUNCATED',
      'REJECTED',
    ]);
    expect(results[4].rejection).toBe('Too long.');
    expect(valueOf(evaluation)).toBe(0.2);
    expect(evaluation.notices.map(({ code }) => code)).toEqual(['SOME_REJECTED', 'SOME_TRUNCATED', 'SOME_NO_ANSWER']);
  });

  test('TEXT answers get exact match and F1', async () => {
    const examples = ['Harbour Line', 'North Harbour Line'].map((reference, index) => ({
      question: `Line ${index}?`,
      references: [reference],
    }));
    const { dataset, model } = await setUp(examples, () => 'The answer is the North Harbour Line.');
    const evaluation = await it.operator.evaluate(dataset, model);
    expect(['ACCURACY', 'EXACT_MATCH', 'F1'].map((name) => valueOf(evaluation, name))).toEqual([
      0.5,
      0.5,
      expect.closeTo(0.9),
    ]);
  });

  test('a NUL or half a surrogate pair in a reply is kept as it came', async () => {
    const text = 'ok\0 \ud83d The answer is 1.';
    const { dataset, model } = await setUp(sums(2), () => text);
    const results = await it.operator.results(
      await it.operator.evaluate(dataset, model),
      'outcome messages { content }',
    );
    expect(results.map(({ outcome, messages }) => [outcome, messages.at(-1).content])).toEqual([
      ['CORRECT', text],
      ['INCORRECT', text],
    ]);
  });
});

describe('prompts and samples', () => {
  const shotsOf = ({ messages }) =>
    messages
      .filter(({ role }) => role === 'user')
      .slice(0, -1)
      .map(({ content }) => content);

  test('drawn shots never hold the question or a duplicate of it', async () => {
    const { dataset, model, endpoint } = await setUp([
      ...sums(4),
      { question: 'what is 0  plus 1', references: ['1'] },
    ]);
    const evaluation = await it.operator.evaluate(dataset, model, { strategy: { direct: { shots: 3 } } });

    expect(evaluation.progress.total).toBe(5);
    for (const request of endpoint.requests) {
      const terms = [...shotsOf(request), request.messages.at(-1).content].map((text) => /\d+/.exec(text)![0]);
      expect(terms.toSorted()).toEqual(['0', '1', '2', '3']);
    }
  });

  test('shots taken by key leave the evaluation, and show their solutions', async () => {
    const { dataset, model, endpoint } = await setUp(sums(5).map((example) => ({ ...example, solution: 'Count on.' })));
    const prompt = { shotKeys: ['3', '1'], instruction: '', template: 'Q: {{question}} $&' };
    const evaluation = await it.operator.evaluate(dataset, model, { strategy: { chainOfThought: prompt } });

    expect((await it.operator.results(evaluation, 'example { key }')).map(({ example }) => example.key)).toEqual([
      '0',
      '2',
      '4',
    ]);
    expect(endpoint.requests[0].messages.slice(0, 3)).toEqual([
      { role: 'user', content: 'Q: What is 3 plus 1? $&' },
      { role: 'assistant', content: 'Count on.\nThe answer is 4.' },
      { role: 'user', content: 'Q: What is 1 plus 1? $&' },
    ]);
  });

  test('a limit is a sample that follows the seed, or limitSeed', async () => {
    const { dataset, model } = await setUp(sums(200));
    const keys = async (more) =>
      it.operator.results(await it.operator.evaluate(dataset, model, { limit: 10, ...more }), 'example { key }');
    const first = await keys({});
    expect(first).toHaveLength(10);
    expect(await keys({ seed: 1 })).not.toEqual(first);
    expect(await keys({ seed: 1, limitSeed: 0 })).toEqual(first);
  });

  test.each([
    [{ modelId: 'model_nope' }, 'There is no model'],
    [{ limit: 0 }, 'limit must be'],
    [{ sampling: { temperature: -1 } }, 'between 0 and 2'],
    [{ strategy: { direct: { template: 'No question' } } }, '{{question}}'],
    [{ strategy: { direct: { template: '{{question}} {{answer}}' } } }, '{{answer}}'],
    [{ strategy: { direct: { shots: 3 } } }, 'only 2 other questions'],
    [{ strategy: { direct: { shotKeys: ['9'] } } }, 'no example with the key "9"'],
    [{ strategy: { direct: { shotKeys: ['0', '1', '2'] } } }, 'none is left'],
  ])('refuses %j', async (input, cause) => {
    const { dataset, model } = await setUp(sums(3));
    const { message } = await it.operator.refusal('startEvaluation', {
      datasetId: dataset.id,
      modelId: model.id,
      ...input,
    });
    expect(message).toContain(cause);
  });
});

describe('the cache', () => {
  test('answers a repeat, and misses after a new token limit or revision', async () => {
    const { dataset, model, endpoint } = await setUp();
    const calls = async (more = {}) => (await it.operator.evaluate(dataset, model, more)).usage.modelCalls;
    await calls();
    const repeat = await it.operator.evaluate(dataset, model, { seed: 5 });

    expect([repeat.usage.modelCalls, repeat.usage.cacheHits, valueOf(repeat), endpoint.requests.length]).toEqual([
      0, 20, 0.75, 20,
    ]);
    expect(await calls({ sampling: { maxTokens: 99 } })).toBe(20);
    await it.operator.mutate('updateModel', { id: model.id, endpoint: { maxConcurrency: 3 } });
    expect(await calls()).toBe(0);
    await it.operator.mutate('updateModel', { id: model.id, endpoint: { newRevision: true } });
    expect(await calls()).toBe(20);
  });

  test('equal questions share one greedy call, but each has its own sample', async () => {
    const { dataset, model, endpoint } = await setUp(Array(3).fill(sums(1)[0]));
    await it.operator.evaluate(dataset, model);
    expect(endpoint.requests).toHaveLength(1);

    for (const seed of [0, 1, 1]) await it.operator.evaluate(dataset, model, { sampling: { temperature: 0.7 }, seed });
    expect(new Set(endpoint.requests.slice(1).map(({ seed }) => seed)).size).toBe(6);
    expect(endpoint.requests).toHaveLength(7);
  });

  test('two evaluations at once share their calls, and one goes on when the other is cancelled', async () => {
    const { open, opened } = gate();
    const { dataset, model, endpoint } = await setUp(sums(40), (request) => opened.then(() => adder()(request)), {
      maxConcurrency: 4,
    });
    const [cancelled, kept] = [await it.operator.start(dataset, model), await it.operator.start(dataset, model)];
    await eventually(() => endpoint.requests.length === 4);
    await it.operator.mutate('cancelEvaluation', { id: cancelled.id });
    open();

    expect(valueOf(await it.operator.settled(kept))).toBe(0.75);
    expect(endpoint.requests.length).toBeLessThanOrEqual(44);
  });

  test('says so when a server repeats itself under another seed', async () => {
    const { dataset, model } = await setUp();
    const codes = async (seed) =>
      (await it.operator.evaluate(dataset, model, { seed, sampling: { temperature: 1 } })).notices.map(
        ({ code }) => code,
      );
    expect([await codes(0), await codes(1)]).toEqual([[], ['SEED_IGNORED']]);
  });
});

describe('control', () => {
  test('an idempotency key gives one evaluation, and is refused for another input', async () => {
    const { dataset, model } = await setUp();
    const started = await Promise.all(
      [1, 2, 3].map(() => it.operator.start(dataset, model, { idempotencyKey: 'once' })),
    );
    const other = { datasetId: dataset.id, modelId: model.id, idempotencyKey: 'once', seed: 1 };
    expect(new Set(started.map(({ id }) => id)).size).toBe(1);
    expect((await it.operator.refusal('startEvaluation', other)).code).toBe('IDEMPOTENCY_KEY_REUSED');
  });

  test('a cancelled evaluation keeps its results, has no score, and can be resumed', async () => {
    const { open, opened } = gate();
    const { dataset, model } = await setUp(sums(12), (request) =>
      termOf(request) < 8 ? adder()(request) : opened.then(() => adder()(request)),
    );
    const { id } = await it.operator.until(
      await it.operator.start(dataset, model),
      ({ progress }) => progress.done === 8,
    );
    await it.operator.mutate('cancelEvaluation', { id });
    open();
    expect(await it.operator.evaluation({ id })).toMatchObject({
      status: 'CANCELLED',
      progress: { done: 8 },
      metrics: [],
    });

    await it.operator.mutate('resumeEvaluation', { id });
    expect(valueOf(await it.operator.settled({ id }))).toBe(0.75);
    expect((await it.operator.refusal('cancelEvaluation', { id })).code).toBe('WRONG_STATUS');
  });

  test('a subscription sends the present state, then progress, and ends with the evaluation', async () => {
    const { open, opened } = gate();
    const { dataset, model } = await setUp(sums(8), (request) =>
      termOf(request) < 3 ? adder()(request) : opened.then(() => adder()(request)),
    );
    const { id } = await it.operator.start(dataset, model);
    const seen: string[] = [];
    const query =
      'subscription ($id: ID!) { it: evaluationUpdated(id: $id) { status progress { done } results { nodes { id } } } }';
    for await (const { data } of it.operator.subscribe(query, { id })) {
      seen.push(`${data.it.status} ${data.it.progress.done}`);
      if (data.it.progress.done === 3) open();
    }
    expect(seen).toContain('RUNNING 3');
    expect(seen.at(-1)).toBe('SUCCEEDED 8');
  });

  test('deleting a model stops its evaluations and orphans nothing', async () => {
    const { dataset, model, endpoint } = await setUp(sums(4));
    const finished = await it.operator.evaluate(dataset, model);
    endpoint.reply = () => gate().opened;
    const running = await it.operator.until(
      await it.operator.start(dataset, model, { strategy: { direct: {} } }),
      ({ status }) => status === 'RUNNING',
    );
    await it.operator.mutate('deleteModel', { id: model.id });
    await it.operator.mutate('deleteDataset', { id: dataset.id });

    expect((await it.operator.settled(running)).status).toBe('CANCELLED');
    expect(await it.operator.evaluation(finished, 'model { name deletedAt } dataset { id }')).toEqual({
      model: { name: model.name, deletedAt: expect.any(String) },
      dataset: { id: dataset.id },
    });
    expect(await it.operator.results(finished, 'example { key }')).toEqual(
      ['0', '1', '2', '3'].map((key) => ({ example: { key } })),
    );
  });
});
