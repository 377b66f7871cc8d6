import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { sampleIndexes, seededRandom } from '../../../evaluators/statistics/random.ts';
import { sum, times } from './samples.ts';

function* slowSfc32(seed: number): Generator<number, never> {
  const word = (value: bigint) => BigInt.asUintN(32, value);
  let [a, b, c] = [0n, word(BigInt(seed)), 0n];
  for (let counter = 1n; ; counter++) {
    const output = word(a + b + counter);
    [a, b, c] = [b ^ (b >> 9n), word(c * 9n), word(word(c << 21n) + (c >> 11n) + output)];
    if (counter > 16n) yield Number(output) / 2 ** 32;
  }
}

test.each([0, 1, -1, 2 ** 31 - 1, -(2 ** 31)])('seed %d gives the sequence of sfc32', (seed) => {
  const slow = slowSfc32(seed);
  expect(times(200, seededRandom(seed))).toEqual(times(200, () => slow.next().value));
});

test('a sample is the start of a whole Fisher-Yates shuffle, whatever its size', () => {
  fc.assert(
    fc.property(fc.nat(60), fc.nat(70), fc.integer(), (population, count, seed) => {
      const random = seededRandom(seed);
      const shuffled = times(population, (index) => index);
      for (let position = 0; position < population; position++) {
        const slot = position + Math.floor(random() * (population - position));
        [shuffled[position], shuffled[slot]] = [shuffled[slot]!, shuffled[position]!];
      }
      expect(sampleIndexes(population, count, seed)).toEqual(shuffled.slice(0, count));
    }),
    { seed: 1 },
  );
});

test('consecutive seeds give every order equally often', () => {
  const counts = new Map<string, number>();
  for (let seed = -2400; seed < 2400; seed++) {
    const order = sampleIndexes(4, 4, seed).join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(24);
  // The 99.9th percentile of chi-squared with 23 degrees of freedom.
  expect(sum([...counts.values()].map((count) => (count - 200) ** 2 / 200))).toBeLessThan(49.7);
});

test('a population too large to hold can be sampled', () => {
  expect(new Set(sampleIndexes(2 ** 32, 100, 7)).size).toBe(100);
});
