import { expect, test } from '@jest/globals';
import { Api, valueOf } from '../support/api.ts';
import { adder, fakeEndpoint, listen, sums } from '../support/fake-server.ts';
import { ADMIN_KEY, newDatabase, start, useService } from '../support/service.ts';

const COMMIT = 'c0ffee'.padEnd(40, '0');

const hub = await listen(({ url, headers }, response) => {
  const answer = (status, sent = {}) => response.writeHead(status, sent).end();
  if (url!.startsWith('/old/name/')) return answer(307, { location: url!.replace('/old/name/', '/org/open/') });
  if (url!.startsWith('/org/gated/') && headers.authorization !== 'Bearer hf_good')
    return answer(401, { 'x-error-code': 'GatedRepo' });
  if (!url!.startsWith('/org/')) return answer(401);
  return url!.includes('/main/')
    ? answer(200, { 'x-repo-commit': COMMIT })
    : answer(404, { 'x-error-code': 'RevisionNotFound' });
});
let fingerprint = 'first';
const runner = await fakeEndpoint((request) =>
  request.path.endsWith('/resolve') ? { body: { fingerprint, dtype: 'float32' } } : adder()(request),
);
const it = useService(() => ({
  HF_ENDPOINT: hub.origin,
  ERRATA_RUNNER_URLS: runner.url,
  ERRATA_RUNNER_SECRET: 'shared',
}));

test('a hub model is pinned to its commit, and runs with the secret and its token', async () => {
  const team = await it.operator.team();
  const model = await team.register({ hub: { repository: 'org/gated', token: 'hf_good' } });
  expect(valueOf(await team.evaluate(await team.dataset(sums(4)), model))).toBe(0.75);
  expect(runner.requests.at(-1)).toMatchObject({
    model: 'org/gated',
    revision: COMMIT,
    fingerprint: 'first',
    headers: { authorization: 'Bearer shared', 'x-hub-token': 'hf_good' },
  });
});

test("the cache follows the weights' hash, within one team", async () => {
  const [team, other] = [await it.operator.team(), await it.operator.team()];
  const dataset = await team.dataset(sums(4), { visibility: 'PUBLIC' });
  const calls = async (api, repository = 'org/open') =>
    (await api.evaluate(dataset, await api.register({ hub: { repository } }))).usage.modelCalls;

  expect([await calls(team), await calls(team, 'old/name'), await calls(other)]).toEqual([4, 0, 4]);
  fingerprint = 'second';
  expect(await calls(team)).toBe(4);
});

test.each([
  [{ repository: 'org/gated' }, 'is gated'],
  [{ repository: 'nobody/nothing' }, 'Check both'],
  [{ repository: 'org/open', revision: 'v9' }, 'no revision "v9"'],
  [{ repository: '../../folder' }, 'neither a repository'],
  [{ repository: '/models/mine' }, 'Only the operator'],
])('a team cannot register %j', async (source, cause) => {
  const team = await it.operator.team();
  expect((await team.refusal('registerModel', { name: 'm', source: { hub: source } })).message).toContain(cause);
});

test('without Python the service runs, and a hub evaluation pauses with the remedy', async () => {
  const service = await start({
    DATABASE_URL: await newDatabase(),
    HF_ENDPOINT: hub.origin,
    ERRATA_PYTHON: 'no-such-python',
  });
  const api = new Api(service.url, ADMIN_KEY);
  const evaluation = await api.evaluate(
    await api.dataset(sums(1)),
    await api.register({ hub: { repository: 'org/open' } }),
  );
  await service.stop();
  expect(evaluation).toMatchObject({
    status: 'PAUSED',
    statusReason: expect.stringMatching(/Python 3\.11.*ERRATA_PYTHON.*not found/),
  });
});
