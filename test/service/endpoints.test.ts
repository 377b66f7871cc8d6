import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { valueOf } from '../support/api.ts';
import { adder, completion, fakeEndpoint, gate, sums, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();

async function run(reply, settings = {}, count = 4, more = {}) {
  const endpoint = await fakeEndpoint(reply);
  const model = await it.operator.model(endpoint, settings);
  const dataset = await it.operator.dataset(sums(count));
  return { endpoint, model, dataset, evaluation: await it.operator.evaluate(dataset, model, more) };
}

const refuse = (status, error, headers = {}) => ({ status, headers, body: { error } });

describe('what is sent', () => {
  test("every sampling value, and nothing from the operator's environment", async () => {
    Object.assign(process.env, {
      OPENAI_API_KEY: 'ambient',
      OPENAI_ORG_ID: 'ambient',
      OPENAI_CUSTOM_HEADERS: 'x-a: ambient',
    });
    const { endpoint } = await run(adder());
    expect(endpoint.requests[0]).toMatchObject({
      path: '/v1/chat/completions',
      model: 'fake',
      temperature: 0,
      top_p: 1,
      max_tokens: 1024,
    });
    expect(JSON.stringify(endpoint.requests)).not.toMatch(/ambient|authorization/);
  });

  test("to OpenAI's reasoning models, only what they take; such replies are not shared between seeds", async () => {
    const { endpoint, evaluation, dataset, model } = await run(adder(), { modelName: 'o3-mini', apiKey: 'sk-1' });
    expect(Object.keys(endpoint.requests[0]).toSorted()).toEqual([
      'headers',
      'max_completion_tokens',
      'messages',
      'model',
      'path',
      'seed',
    ]);
    expect(endpoint.requests[0].headers.authorization).toBe('Bearer sk-1');
    expect((await it.operator.evaluation(evaluation, 'sampling { temperature maxTokens }')).sampling).toEqual({
      temperature: null,
      maxTokens: 16_384,
    });
    expect((await it.operator.evaluate(dataset, model, { seed: 1 })).usage.modelCalls).toBe(4);
  });

  test('no more calls at once than the limit, over all evaluations of the model', async () => {
    const endpoint = await fakeEndpoint((request) => sleep(5, adder()(request)));
    const model = await it.operator.model(endpoint, { maxConcurrency: 6 });
    await Promise.all(
      [0, 1000].map(async (from) => it.operator.evaluate(await it.operator.dataset(sums(400, from)), model)),
    );
    expect(endpoint.peak).toBe(6);
  });
});

test.each([
  ['a field', { content: 'The answer is 1.', reasoning: 'The answer is 9.' }],
  ['reasoning_content', { content: 'The answer is 1.', reasoning_content: 'The answer is 9.' }],
  [
    'reasoning_details',
    { content: 'The answer is 1.', reasoning_details: [{ type: 'reasoning.text', text: 'The answer is 9.' }] },
  ],
  ['tags', { content: '<think>The answer is 9.</think>1' }],
  ['a closing tag', { content: 'The answer is 9.</think>1' }],
  [
    'parts',
    {
      content: [
        { type: 'thinking', thinking: [{ type: 'text', text: 'The answer is 9.' }] },
        { type: 'text', text: '1' },
      ],
    },
  ],
])('reasoning in %s is stored and not scored', async (_, message) => {
  const { evaluation } = await run(() => completion(message), {}, 1);
  const [result] = await it.operator.results(evaluation, 'outcome messages { reasoning }');
  expect([result.outcome, result.messages.at(-1).reasoning]).toEqual(['CORRECT', 'The answer is 9.']);
});

test('a reply that is all reasoning is truncated, and missing usage is unknown', async () => {
  const { body } = completion({ content: null, reasoning: 'The answer is 1.' }, 'length');
  const { evaluation } = await run(() => ({ body: { choices: body.choices } }), {}, 1);
  expect(await it.operator.results(evaluation)).toEqual([{ outcome: 'TRUNCATED', answer: null }]);
  expect(evaluation.usage.promptTokens).toBeNull();
});

test.each([
  ['a 500', refuse(500, { message: 'Oops' })],
  ['a 429', refuse(429, { message: 'Slow down' }, { 'retry-after': '0.05' })],
  ['an error inside a 200', refuse(200, { message: 'Upstream timed out', code: 502 })],
  ['an empty 200', completion({ content: '' }, null)],
  ['a reply that broke off', completion({ content: 'The answer is 77.' }, 'error')],
  ['an HTML 502', { status: 502, body: '<h1>Bad gateway</h1>' }],
  ['an array of errors', { status: 503, body: [{ error: { message: 'Overloaded' } }] }],
  ['a dropped connection', null],
])('%s is retried, and never scored', async (_, failure) => {
  const failed = new Set();
  const { evaluation } = await run((request) =>
    failed.has(termOf(request)) ? adder()(request) : (failed.add(termOf(request)), failure),
  );
  expect([evaluation.status, valueOf(evaluation), evaluation.usage.modelCalls]).toEqual(['SUCCEEDED', 0.75, 4]);
});

test.each([
  [refuse(402, { message: 'Pay up' }), /credit is spent/],
  [refuse(429, { message: 'No more', code: 'insufficient_quota' }), /credit is spent/],
  [refuse(429, { message: 'Later' }, { 'retry-after': '3600' }), /wait of 3600 s/],
  [refuse(404, { message: 'No such model' }), /No such model.*modelName/],
  [{ status: 400, body: [{ error: { message: 'Unknown name "seed"' } }] }, /Unknown name.*profile/],
  [
    refuse(400, { message: "'max_tokens' is too large: 1024. This model's maximum context length is 512 tokens" }),
    /too large/,
  ],
  [refuse(403, { message: 'Your account has been flagged' }), /apiKey/],
  [refuse(422, '`inputs` tokens + `max_new_tokens` must be <= 1024'), /other sampling settings/],
  [{ status: 307, headers: { location: '/elsewhere' }, body: '' }, /HTTP 307.*baseUrl/],
])('%j pauses with the reason', async (failure, reason) => {
  const { evaluation } = await run(() => failure);
  expect(evaluation).toMatchObject({
    status: 'PAUSED',
    statusReason: expect.stringMatching(reason),
    progress: { done: 0 },
  });
});

test('unreachable examples leave the evaluation unfinished, and resuming calls only for them', async () => {
  const { evaluation, endpoint } = await run(
    (request) => (termOf(request) < 15 ? adder(5)(request) : null),
    { maxConcurrency: 32 },
    20,
  );
  expect(evaluation).toMatchObject({ status: 'PAUSED', progress: { done: 15, total: 20 }, metrics: [] });

  endpoint.reply = adder(5);
  await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
  const resumed = await it.operator.settled(evaluation);
  expect([valueOf(resumed), resumed.usage.modelCalls]).toEqual([0.8, 20]);
});

test('a wrong key pauses; it is not shown, not stored in the clear, and can be replaced', async () => {
  const guarded = (request) =>
    request.headers.authorization === 'Bearer sk-right'
      ? adder()(request)
      : refuse(401, { message: `Bad key: ${request.headers.authorization}` });
  const { evaluation, model } = await run(guarded, { apiKey: 'sk-wrong' });
  expect(evaluation.statusReason).toMatch(/401.*\[secret\].*apiKey/);
  expect(JSON.stringify(await it.sql(`SELECT encode(sealed_secret, 'escape'), source FROM model`))).not.toContain(
    'sk-wrong',
  );

  await it.operator.mutate('updateModel', { id: model.id, endpoint: { apiKey: 'sk-right' } });
  await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
  expect(valueOf(await it.operator.settled(evaluation))).toBe(0.75);
});

test('a dead endpoint pauses, and its key does not follow to another host unasked', async () => {
  const [dead, alive] = [await fakeEndpoint(), await fakeEndpoint()];
  await dead.close();
  const model = await it.operator.model(dead, { apiKey: 'sk-1' });
  const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(4)), model);
  expect(evaluation.statusReason).toMatch(/ECONNREFUSED.*then resume/);

  const baseUrl = `${alive.url}/chat/completions`;
  expect((await it.operator.refusal('updateModel', { id: model.id, endpoint: { baseUrl } })).message).toContain(
    'apiKey',
  );
  await it.operator.mutate('updateModel', { id: model.id, endpoint: { baseUrl, apiKey: '' } });
  await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
  expect(valueOf(await it.operator.settled(evaluation))).toBe(0.75);
  expect(alive.requests[0].path).toBe('/v1/chat/completions');
});

test('one score never mixes two revisions of a model', async () => {
  const { evaluation, model } = await run((request) => (termOf(request) < 2 ? adder()(request) : null));
  await it.operator.mutate('updateModel', { id: model.id, endpoint: { modelName: 'another' } });
  expect((await it.operator.refusal('resumeEvaluation', { id: evaluation.id })).message).toContain('must not mix');
});

test('prompts that always fail wait until all others are done, and the reason names one', async () => {
  const poisoned = (request) => (termOf(request) % 64 === 9 ? refuse(500, { message: 'Oops' }) : adder()(request));
  const { evaluation } = await run(poisoned, {}, 640);
  expect(evaluation).toMatchObject({
    status: 'PAUSED',
    progress: { done: 630 },
    statusReason: expect.stringMatching(/example "\d+".*Oops/),
  });
});

test('a failure from before a resumption does not pause the evaluation again', async () => {
  const { open, opened } = gate();
  const endpoint = await fakeEndpoint((request) => {
    if (termOf(request) === 0) return opened.then(() => adder()(request));
    return request.headers.authorization
      ? adder()(request)
      : sleep(termOf(request) < 4 ? 50 : 300, refuse(401, { message: 'No key' }));
  });
  const model = await it.operator.model(endpoint);
  const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(16)), model);
  await it.operator.mutate('updateModel', { id: model.id, endpoint: { apiKey: 'sk-1' } });
  await it.operator.mutate('resumeEvaluation', { id: evaluation.id });
  await it.operator.until(evaluation, ({ progress }) => progress.done >= 12);
  open();
  expect([evaluation.status, (await it.operator.settled(evaluation)).status]).toEqual(['PAUSED', 'SUCCEEDED']);
});

test.each(['http://user:pass@127.0.0.1/v1', 'http://127.0.0.1/v1?key=k'])(
  'a secret in the address %s is refused',
  async (baseUrl) => {
    const { message } = await it.operator.refusal('registerModel', {
      name: 'm',
      source: { endpoint: { baseUrl, modelName: 'm' } },
    });
    expect(message).toMatch(/Give the key as apiKey/);
  },
);
