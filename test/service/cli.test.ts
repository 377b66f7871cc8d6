import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { fakeEndpoint, sums } from '../support/fake-server.ts';
import { errata, scratchFolder, serve } from '../support/process.ts';

const folder = scratchFolder();
const run = (line: string, variables = {}) => errata(folder, line.split(' '), variables);

beforeAll(async () => {
  await serve(folder);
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

test.each([
  ['import missing.json', {}, 'no file missing.json'],
  ['eval --dataset nope --model nope', {}, 'no dataset nope'],
  ['model add m', {}, '--endpoint or --hub'],
  ['import sums.json', { ERRATA_KEY: 'wrong' }, 'key is not known'],
  ['serve', { DATABASE_URL: 'postgresql:///unused' }, 'ERRATA_SECRET is required'],
  ['serve', { ERRATA_PORT: 'many' }, 'ERRATA_PORT'],
])('`errata %s` with %j fails with its cause and no trace', async (line, variables, cause) => {
  const { code, stderr } = await run(line, variables);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('    at ');
});
