import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compare } from '../../../evaluators/statistics/compare.ts';
import { mcNemarPValue } from '../../../evaluators/statistics/mcnemar.ts';
import { select, type Estimand, type Sample } from '../../../evaluators/statistics/observations.ts';
import { seededRandom } from '../../../evaluators/statistics/random.ts';
import {
  anyEntries,
  BALANCED,
  choose,
  dataset,
  HARMONIC,
  repeat,
  SHARE,
  slowValue,
  sum,
  times,
  TURNS,
  type Row,
} from './samples.ts';

describe('right or wrong', () => {
  function compareFlips(wins: number, losses: number, ties: number) {
    const tied = times(ties, (index) => index % 2);
    const baseline = dataset([...tied, ...repeat(wins, 0), ...repeat(losses, 1)]);
    return compare(baseline, dataset([...tied, ...repeat(wins, 1), ...repeat(losses, 0)]), SHARE)!;
  }

  function slowPValue(wins: number, losses: number): number {
    const flips = wins + losses;
    const asLopsided = times(flips + 1, (k) => k).filter((k) => Math.abs(2 * k - flips) >= Math.abs(wins - losses));
    return sum(asLopsided.map((k) => choose(flips, k))) / 2 ** flips;
  }

  test('12 wins and 2 losses in 200 are significant', () => {
    expect(compareFlips(12, 2, 186)).toEqual({
      test: 'EXACT_MCNEMAR',
      difference: 0.05,
      pValue: expect.closeTo(0.0129, 4),
      // The percentiles of wins minus losses under Dirichlet weights with one more loss, and one more win, by NumPy.
      lower: expect.closeTo(0.0097, 3),
      upper: expect.closeTo(0.0945, 2),
      count: 200,
      wins: 12,
      losses: 2,
      ties: 186,
      detectableDifference: 0.05,
    });
  });

  test('5 wins and no loss are not, and no split of 5 flips could be', () => {
    const result = compareFlips(5, 0, 95);
    expect(result).toMatchObject({ pValue: 0.0625, detectableDifference: null });
    expect(result.lower).toBeLessThan(0);
  });

  test('ties alone leave room for the flips that were not seen', () => {
    const room = 1 - 0.025 ** (1 / 20);
    expect(compareFlips(0, 0, 20)).toMatchObject({
      pValue: 1,
      lower: expect.closeTo(-room, 6),
      upper: expect.closeTo(room, 6),
    });
  });

  test('counts, p-value and detectable difference follow their definitions', () => {
    fc.assert(
      fc.property(fc.nat(45), fc.nat(45), fc.integer({ min: 1, max: 70 }), (wins, losses, ties) => {
        const result = compareFlips(wins, losses, ties);
        const flips = wins + losses;
        const enough = times(flips + 1, (k) => k).find((k) => 2 * k > flips && slowPValue(k, flips - k) < 0.05);
        const detectableDifference = enough === undefined ? null : (2 * enough - flips) / (flips + ties);
        expect(result).toMatchObject({ wins, losses, ties, detectableDifference });
        expect(result.pValue / slowPValue(wins, losses)).toBeCloseTo(1, 5);
      }),
      { seed: 1 },
    );
  });

  // From scipy.stats.binomtest.
  test.each([
    [500_050, 499_950, 0.92113828],
    [500_600, 499_400, 0.23052793],
    [503_000, 497_000, 1.9851498e-9],
  ])('%d wins and %d losses keep their precision', (wins, losses, expected) => {
    expect(mcNemarPValue({ wins, losses }) / expected).toBeCloseTo(1, 5);
  });

  test('repeated seeds and examples outside the subset change nothing', () => {
    const padded = (rows: Row[]) => dataset(...times(3, (): Row[] => [[0, 0], ...rows]));
    expect(compare(padded(repeat(7, 0)), padded(repeat(7, 1)), SHARE)).toEqual(compareFlips(7, 0, 0));
  });

  test('different subsets are not paired as flips', () => {
    const result = compare(dataset([1, 0, [0, 0]]), dataset([[0, 0], 1, 1]), SHARE);
    expect(result).toMatchObject({ test: 'PAIRED_T', difference: 0.5, count: 3, wins: null });
  });
});

describe('other scores', () => {
  test('a mean gets the p-value and the margin of scipy.stats.ttest_rel', () => {
    const result = compare(
      dataset(times(30, (i) => ((i * 7) % 11) / 10)),
      dataset(times(30, (i) => Math.min(1, (i % 9) / 6))),
      SHARE,
    );
    expect(result).toMatchObject({
      test: 'PAIRED_T',
      pValue: expect.closeTo(0.4728694, 6),
      detectableDifference: expect.closeTo(0.1687236, 6),
      wins: 17,
      losses: 11,
      ties: 2,
    });
  });

  const random = seededRandom(5);
  const episode = (): Row => {
    const calls = Math.floor(random() * 6);
    return [Math.round(random() ** 2 * calls), calls];
  };
  const judged = (classIndex: number): Row => [Number(random() < 0.5 + 0.3 * classIndex), 1, classIndex];
  test.each<[string, Estimand, number[], (example: number) => Row]>([
    ['a pooled rate', SHARE, [150], episode],
    ['balanced accuracy', BALANCED, [180], (example) => judged(example % 2)],
    ['a harmonic mean whose classes differ between the sides', HARMONIC, [180], () => judged(Number(random() < 0.5))],
    ['two datasets', SHARE, [80, 130], () => Number(random() < 0.5)],
  ])("the standard error of %s is the jackknife's", (_, estimand, sizes, draw) => {
    const [baseline, candidate] = times(2, () => sizes.flatMap((size) => dataset(times(size, draw))));
    const variances = sizes.map((size, position) => {
      const differences = times(size, (leftOut) => {
        const kept = times(size - 1, (index) => index + Number(index >= leftOut));
        const without = (samples: Sample[]) =>
          slowValue(samples.with(position, { runs: [select(samples[position]!.runs[0]!, kept)] }), estimand);
        return without(candidate!) - without(baseline!);
      });
      const mean = sum(differences) / size;
      return (sum(differences.map((difference) => (difference - mean) ** 2)) * (size - 1)) / size;
    });
    // Student's critical value is within 0.4% of 1.985 at all these sizes.
    const standardError = compare(baseline!, candidate!, estimand)!.detectableDifference! / 1.985;
    expect(Math.abs(standardError / Math.sqrt(sum(variances)) - 1)).toBeLessThan(0.015);
  });

  test.each([
    [1, 1],
    [5, 0.0625],
    [6, 0.03125],
  ])('%d equal gains are no more significant than as many coin tosses', (count, pValue) => {
    const result = compare(dataset(repeat(count, 0.25)), dataset(repeat(count, 0.75)), SHARE)!;
    expect(result).toMatchObject({ difference: 0.5, pValue, wins: count });
    expect(result.detectableDifference === null).toBe(pValue >= 0.05);
  });

  test('rounding noise is a tie', () => {
    const result = compare(dataset(repeat(50, 0.3)), dataset(repeat(50, 0.1 + 0.2)), SHARE);
    expect(result).toMatchObject({ difference: 0, pValue: 1, ties: 50, detectableDifference: null });
  });

  test('one example of a metric without bounds says nothing', () => {
    const result = compare(dataset([2]), dataset([5]), TURNS)!;
    expect(result).toMatchObject({ difference: 3, pValue: 1, detectableDifference: null });
    expect(result.lower).toBeLessThan(-3);
  });

  test('a pooled rate has no wins, and balanced accuracy has', () => {
    expect(compare(dataset([[1, 3]]), dataset([[1, 2]]), SHARE)).toMatchObject({
      wins: null,
      losses: null,
      ties: null,
    });
    expect(compare(dataset([0, [1, 1, 1]]), dataset([1, [1, 1, 1]]), BALANCED)).toMatchObject({
      wins: 1,
      losses: 0,
      ties: 1,
    });
  });
});

describe('any comparison', () => {
  test('is finite, agrees with its own test, and is mirrored by swapping the sides', () => {
    fc.assert(
      fc.property(anyEntries(2), ({ estimand, entries: [baseline, candidate] }) => {
        const expected = slowValue(candidate!, estimand) - slowValue(baseline!, estimand);
        const result = compare(baseline!, candidate!, estimand);
        expect(result === null).toBe(Number.isNaN(expected));
        if (!result) return;
        const { difference, lower, upper, pValue, detectableDifference } = result;
        expect(difference).toBeCloseTo(expected, 12);
        const limit = estimand.isShare ? 1 : Number.MAX_VALUE;
        expect(-limit <= lower && lower <= difference && difference <= upper && upper <= limit).toBe(true);
        expect(upper - lower).toBeGreaterThan(1e-3);
        expect(pValue > 0 && pValue <= 1).toBe(true);
        expect(lower > 1e-9 || upper < -1e-9).toBe(pValue < 0.05);
        expect(lower < 0 && upper > 0).toBe(pValue >= 0.05);
        expect(Math.abs(difference) >= (detectableDifference ?? Infinity)).toBe(pValue < 0.05);
        expect(compare(candidate!, baseline!, estimand)).toMatchObject({
          lower: expect.closeTo(-upper, 9),
          upper: expect.closeTo(-lower, 9),
          pValue: expect.closeTo(pValue, 9),
          wins: result.losses,
        });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('refuses a share above 1', () => {
    expect(() => compare(dataset([1, 0]), dataset([50, 100]), SHARE)).toThrow(RangeError);
  });

  test('refuses examples that are not aligned', () => {
    expect(() => compare(dataset([1, 0]), [...dataset([1]), ...dataset([0])], SHARE)).toThrow(
      'Cannot pair 2 examples with 1 + 1.',
    );
  });
});
