import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { eventually, valueOf } from '../support/api.ts';
import { adder, fakeEndpoint, sums } from '../support/fake-server.ts';
import { errata, scratchFolder, serve } from '../support/process.ts';
import { ADMIN_KEY, newDatabase } from '../support/service.ts';

const COUNT = 1200;
const slowAdder = () => fakeEndpoint((request) => sleep(20, adder()(request)));
const postgresPid = (folder) =>
  Number(readFileSync(join(folder, '.errata/postgres/postmaster.pid'), 'utf8').split('\n')[0]);

async function underWay(api, endpoint) {
  const model = await api.model(endpoint, { maxConcurrency: 8, apiKey: 'sk-never-logged' });
  return api.until(await api.start(await api.dataset(sums(COUNT)), model), ({ progress }) => progress.done > 100);
}

async function expectWhole(api, evaluation) {
  const ended = await api.settled(evaluation);
  expect([ended.status, valueOf(ended), ended.progress.done]).toEqual(['SUCCEEDED', 0.75, COUNT]);
  expect((await api.results(evaluation, 'example { key }')).map(({ example }) => Number(example.key))).toEqual([
    ...Array(COUNT).keys(),
  ]);
}

test('after kill -9 the next start takes over the database, and the evaluation goes on by itself', async () => {
  // Under a private folder, by a path too long for a socket, and with no LANG.
  const folder = join(scratchFolder(), 'long'.repeat(30));
  mkdirSync(folder, { mode: 0o700 });
  const endpoint = await slowAdder();
  const first = await serve(folder);
  const evaluation = await underWay(first.api, endpoint);
  await first.stop('SIGKILL');
  const second = await serve(folder);

  await expectWhole(second.api, evaluation);
  expect(endpoint.requests.length).toBeLessThan(COUNT + 150);
  expect(statSync(join(folder, '.errata/admin-key')).mode & 0o777).toBe(0o600);
  expect([...first.log, ...second.log].join()).not.toMatch(new RegExp(`sk-never-logged|${second.api.key}`));
  expect(await errata(folder, ['serve'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Another Errata service'),
  });

  expect(await second.stop()).toBe(0);
  expect(existsSync(join(folder, '.errata/postgres/postmaster.pid'))).toBe(false);
});

test('an evaluation outlives a clean shutdown and a killed database', async () => {
  const folder = scratchFolder();
  const endpoint = await slowAdder();
  const first = await serve(folder);
  const evaluation = await underWay(first.api, endpoint);
  expect(await first.stop()).toBe(0);

  const before = endpoint.requests.length;
  const second = await serve(folder);
  await eventually(() => endpoint.requests.length > before + 50);
  const killed = postgresPid(folder);
  process.kill(killed, 'SIGKILL');
  await eventually(() => second.log.some((line) => line.includes('starting it again')));
  await eventually(async () => (await fetch(`${second.api.url}/healthz`)).ok);
  await expectWhole(second.api, evaluation);
});

test("workers share an endpoint's limit, and take over from one that stalls", async () => {
  const variables = { DATABASE_URL: await newDatabase(), ERRATA_SECRET: 'shared', ERRATA_ADMIN_KEY: ADMIN_KEY };
  const folder = scratchFolder();
  const [{ api }, stalling] = await Promise.all(
    ['api', 'worker'].map((role) => serve(folder, variables, ['--role', role])),
  );
  const endpoint = await slowAdder();
  const evaluation = await underWay(api, endpoint);
  await serve(folder, variables, ['--role', 'worker']);
  await api.until(evaluation, ({ progress }) => progress.done > 800);
  expect(endpoint.peak).toBe(8);

  stalling.child.kill('SIGSTOP');
  await sleep(7000);
  stalling.child.kill('SIGCONT');
  await expectWhole(api, evaluation);
});
