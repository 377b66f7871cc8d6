import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { beforeAll, expect, test } from '@jest/globals';
import { findTarget } from '../../src/cli/target.ts';
import { readConfig } from '../../src/platform/config.ts';
import { keep, keptSecret } from '../../src/platform/data-folder.ts';
import { startEmbeddedDatabase } from '../../src/platform/database/embedded/server.ts';
import { createLogger } from '../../src/platform/logger.ts';
import { fakeEndpoint, listen, sums } from '../support/fake-server.ts';
import { errata, scratchFolder, serve } from '../support/process.ts';

const folder = scratchFolder();
const run = (line: string, variables = {}) => errata(folder, line.split(' '), variables);
let url: string;

const failure = (cause: RegExp) => ({ code: 1, stderr: expect.stringMatching(cause) });

beforeAll(async () => {
  url = (await serve(folder)).api.url;
  writeFileSync(
    join(folder, 'sums.json'),
    JSON.stringify(sums(8).map(({ question, references }) => ({ question, answer: references[0] }))),
  );
});

test('imports, registers, evaluates and ranks, finding the local service and its key', async () => {
  const endpoint = await fakeEndpoint();
  expect((await run('import sums.json')).stdout).toContain('sums#1: 8 examples');
  expect((await run(`model add adder --endpoint ${endpoint.url} --key-env MY_KEY`, { MY_KEY: 'sk-1' })).code).toBe(0);
  expect((await run('eval --dataset sums --model adder --strategy direct --shots 2')).stdout).toMatch(
    /ACCURACY +75\.0%/,
  );
  expect((await run('leaderboard sums#1')).stdout).toMatch(/1 +1 +adder +direct, 2-shot +75\.0%/);
  expect(endpoint.requests[0].headers.authorization).toBe('Bearer sk-1');

  endpoint.reply = () => ({ status: 402, body: {} });
  expect(await run('eval --dataset sums --model adder')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/paused.*402[^]*errata resume/),
  });
});

test('mends, lists and deletes a model', async () => {
  const endpoint = await fakeEndpoint();
  await run('import sums.json');
  await run(`model add typo --endpoint ${endpoint.url}/wrong --key-env K`, { K: 'sk-wrong' });
  const mend = `model update typo --endpoint ${endpoint.url} --key-env K --max-concurrency 4 --same-model --public`;
  expect((await run(mend, { K: 'sk-right' })).stdout).toContain('revision 1');
  await run('eval --dataset sums --model typo --limit 1');
  expect(endpoint.requests[0]).toMatchObject({
    path: '/v1/chat/completions',
    headers: { authorization: 'Bearer sk-right' },
  });
  expect((await run('model list')).stdout).toMatch(/typo +ENDPOINT +PUBLIC +1 +4 +typo at http/);

  await run('model update typo --model-name other --private');
  expect((await run('model list')).stdout).toMatch(/typo +ENDPOINT +PRIVATE +2 +4 +other at http/);
  expect((await run('model delete typo')).code).toBe(0);
  expect((await run('model list')).stdout).not.toContain('typo');
}, 60_000);

test('runs a judged agent, shows turns as a number, and ranks by the pass rate', async () => {
  const agent = await fakeEndpoint(({ messages }) =>
    messages.at(-1).content.includes('Observation') ? 'Action: finish[2]' : 'Action: calculate[1+1]',
  );
  const judge = await fakeEndpoint(() => 'Verdict: solved');
  await run('import sums.json --name open --answer-type open');
  await run(`model add agent --endpoint ${agent.url}`);
  await run(`model add judge --endpoint ${judge.url}`);
  const { stdout, stderr } = await run(
    'eval --dataset open --model agent --strategy react --calculator --max-turns 3 --judge judge',
  );
  expect(stdout + stderr).toMatch(/AVERAGE_TURNS +2\.00\s/);
  expect((await run('leaderboard open')).stdout).toMatch(/PASS_RATE[^]*agent.*100\.0%/);
  expect((await run('leaderboard open --metric average-turns')).stdout).toMatch(/agent.* 2\.00 /);
}, 60_000);

test('offers passage search as a native tool', async () => {
  const agent = await fakeEndpoint();
  writeFileSync(join(folder, 'wiki.json'), JSON.stringify([{ title: 'One', text: 'One plus one is two.' }]));
  await run('import wiki.json --kind passages');
  await run('import sums.json');
  await run(`model add searcher --endpoint ${agent.url}`);
  await run('eval --dataset sums --model searcher --limit 1 --strategy react --search wiki --native-tool-calls');
  expect(JSON.stringify(agent.requests[0].tools)).toContain('"name":"search"');
}, 60_000);

test.each(['null', '{"data":{}}', '{"errors":"no"}'])('a server that answers %s is not Errata', async (body) => {
  const { origin } = await listen((_request, response) => response.end(body));
  expect(await run('cancel x', { ERRATA_URL: origin })).toMatchObject(failure(/^No Errata service.*ERRATA_URL\.\n$/));
});

test('says why no key was sent, and where it looked for the data folder', async () => {
  const subfolder = join(folder, 'subfolder');
  mkdirSync(subfolder);
  const fromSubfolder = (ERRATA_PORT: string) => errata(subfolder, ['leaderboard', 'sums'], { ERRATA_PORT });
  const other = await listen((_request, response) => response.end());

  for (const line of ['leaderboard sums', 'import sums.json']) {
    expect(await run(line, { ERRATA_URL: url })).toMatchObject(failure(/No key was sent.*ERRATA_KEY/));
  }
  for (const origin of [url, other.origin]) {
    expect(await fromSubfolder(new URL(origin).port)).toMatchObject(failure(/subfolder\/\.errata.*ERRATA_DATA_DIR/));
  }
}, 60_000);

test('explains a data folder that is closed to this user', async () => {
  const dataDir = scratchFolder();
  const closed = join(dataDir, 'postgres');
  mkdirSync(closed, { mode: 0 });
  writeFileSync(join(dataDir, 'secret'), 'theirs', { mode: 0 });
  chmodSync(dataDir, 0o755);
  // Nothing is closed to root.
  const self = process.geteuid!();
  if (self === 0) process.seteuid!(65_534);
  try {
    expect(() => keptSecret(dataDir, 'secret', () => 'new')).toThrow('chown');
    expect(() => keptSecret(closed, 'secret', () => 'new')).toThrow('chown');
    expect(() => keep(closed, 'url', url)).toThrow('chown');
    expect(() => findTarget(readConfig({ ERRATA_DATA_DIR: closed }))).toThrow('chown');
    await expect(startEmbeddedDatabase(dataDir, createLogger('silent'))).rejects.toThrow('chown');
  } finally {
    process.seteuid!(self);
    chmodSync(closed, 0o700);
  }
});

test('takes a short operator key only on a loopback address', () => {
  const read = (ERRATA_HOST: string, length: number) => () =>
    readConfig({ ERRATA_HOST, ERRATA_ADMIN_KEY: 'k'.repeat(length) });
  for (const host of ['127.0.0.1', '::1', 'localhost']) expect(read(host, 1)).not.toThrow();
  for (const host of ['0.0.0.0', '::', 'errata.example']) expect(read(host, 15)).toThrow('at least 16');
  expect(read('0.0.0.0', 16)).not.toThrow();
});

test("names the content type that curl's form post lacks", async () => {
  const response = await fetch(`${url}/graphql`, { method: 'POST', body: new URLSearchParams('query=1') });
  expect(await response.text()).toContain('content-type: application/json');
});

test("the explorer gives its headers to subscriptions, and overrides the package's copying to the URL", async () => {
  const page = await (await fetch(`${url}/graphql`, { headers: { accept: 'text/html' } })).text();
  const call = page.slice(page.lastIndexOf('YogaGraphiQL.renderYogaGraphiQL('), page.lastIndexOf('</script>'));
  const options = runInNewContext(call, {
    YogaGraphiQL: { renderYogaGraphiQL: (_root, given) => given },
    window: { document: { querySelector() {} } },
    sessionStorage: 'session',
  });
  options.onEditHeaders('{"authorization": "k"}');
  expect(options.connectionParams()).toEqual({ authorization: 'k' });
  expect([typeof options.onEditQuery, options.storage]).toEqual(['function', 'session']);
});

test.each([
  ['import missing.json', {}, 'no file missing.json'],
  ['eval --dataset nope --model nope', {}, 'no dataset nope'],
  ['model add m', {}, '--endpoint or --hub'],
  ['import sums.json', { ERRATA_KEY: 'wrong' }, 'key is not known'],
  ['serve', { DATABASE_URL: 'postgresql:///unused' }, 'ERRATA_SECRET is required'],
  ['serve', { ERRATA_PORT: 'many' }, 'ERRATA_PORT: must be a whole number from 0'],
  ['model list', { ERRATA_PORT: '70000' }, 'ERRATA_PORT: must be a whole number from 0'],
  ['model update adder', {}, 'Say what to change'],
  ['import sums.json --answer-type float', {}, 'Choose from number, yes-no'],
  ['import sums.json --mapping {"q":1}', {}, 'Field "q" is not defined'],
  ['leaderboard sums --metric foo', {}, '--metric cannot be foo'],
  ['eval --dataset sums --model adder --seed 99999999999', {}, '2147483647 at most'],
  ['eval --dataset sums --model adder --calculator', {}, 'need --strategy react'],
  ['eval --dataset sums --model adder --strategy react', {}, 'needs a tool'],
])('`errata %s` with %j fails with its cause and no trace', async (line, variables, cause) => {
  const { code, stderr } = await run(line, variables);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toMatch(/    at |Variable "/);
});
