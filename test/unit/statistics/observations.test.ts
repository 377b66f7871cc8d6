import { expect, test } from '@jest/globals';
import { select } from '../../../evaluators/statistics/observations.ts';
import { observe } from './samples.ts';

const observations = observe([0.5, [2, 3, 1], [0, 0]]);

test('select takes whole examples in the order asked for', () => {
  expect(select(observations, [2, 1, 1])).toEqual(
    observe([
      [0, 0],
      [2, 3, 1],
      [2, 3, 1],
    ]),
  );
});

test.each([-1, 3, 0.5])('select refuses index %d', (index) => {
  expect(() => select(observations, [index])).toThrow(`There is no example ${index} among 3.`);
});
