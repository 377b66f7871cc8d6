import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Slots } from '../../src/platform/slots.ts';

test('shrinking waits for work in progress, and starts no more meanwhile', async () => {
  const slots = new Slots(2);
  const finish: (() => void)[] = [];
  const work = [0, 1, 2].map(() => slots.run(() => new Promise<void>((resolve) => finish.push(resolve))));
  let shrunk = false;
  void slots.shrink(1).then(() => (shrunk = true));
  await tick();
  expect([finish.length, shrunk]).toEqual([2, false]);

  finish[0]();
  await tick();
  expect([finish.length, shrunk]).toEqual([2, true]);
  finish[1]();
  await tick();
  finish[2]();
  await Promise.all(work);
});

test('an aborted wait gives up its place', async () => {
  const slots = new Slots(0);
  const controller = new AbortController();
  const aborted = slots.run(async () => 'ran', controller.signal);
  const next = slots.run(async () => 'next');
  controller.abort(new Error('stop'));
  slots.grow(1);
  await expect(aborted).rejects.toThrow('stop');
  expect(await next).toBe('next');
});
