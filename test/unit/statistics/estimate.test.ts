import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { estimate, seedSpread } from '../../../evaluators/statistics/estimate.ts';
import { select } from '../../../evaluators/statistics/observations.ts';
import { sampleIndexes, seededRandom } from '../../../evaluators/statistics/random.ts';
import {
  anyEntries,
  BALANCED,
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

describe('a plain proportion', () => {
  test('0 of 20 and 20 of 20 are not certain', () => {
    expect(estimate(dataset(repeat(20, 0)), SHARE)).toEqual({
      value: 0,
      lower: 0,
      upper: expect.closeTo(0.1611, 4),
      count: 20,
    });
    expect(estimate(dataset(repeat(20, 1)), SHARE)).toEqual({
      value: 1,
      lower: expect.closeTo(0.8389, 4),
      upper: 1,
      count: 20,
    });
  });

  test('its bounds are the two proportions at which the score test just rejects', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 200 }), (right, wrong) => {
        const rows = [...repeat(right, 1), ...repeat(wrong, 0), ...repeat(3, [0, 0])];
        const { value, lower, upper, count } = estimate(dataset(rows), SHARE)!;
        const z = (truth: number) => (value - truth) / Math.sqrt((truth * (1 - truth)) / (right + wrong));
        expect([count, z(lower!), z(upper!)]).toEqual([
          right + wrong,
          expect.closeTo(1.959964, 5),
          expect.closeTo(-1.959964, 5),
        ]);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('the bootstrap', () => {
  /** A weight for each example, and one for the unseen example that scores 0 or 1. */
  function slowBootstrap(rows: [number, number][]): number[] {
    const { log } = Math;
    const random = seededRandom(99);
    const unseenDenominator = sum(rows.map((row) => row[1] ** 2)) / sum(rows.map((row) => row[1]));
    const replicates = times(4000, () => {
      const unseen = -log(1 - random()) * unseenDenominator;
      let [numerator, denominator] = [0, unseen];
      for (const row of rows) {
        const weight = -log(1 - random());
        numerator += weight * row[0];
        denominator += weight * row[1];
      }
      return [numerator / denominator, (numerator + unseen) / denominator];
    });
    return [100, 3900].map((position, end) => Float64Array.from(replicates, (pair) => pair[end]!).sort()[position]!);
  }

  const random = seededRandom(3);
  const episode = (faultRate: number): [number, number] => {
    const calls = Math.floor(random() * 7);
    return [random() < faultRate ? Math.ceil(random() * calls) : 0, calls];
  };
  test.each<[string, [number, number][]]>([
    ['few F1 scores', times(15, () => [Math.floor(random() * 4) / 3, 1])],
    ['few episodes', times(40, () => episode(0.3))],
    ['many distinct, skewed scores, in closed form', times(120, () => [random() ** 8, 1])],
    ['rare faults in many episodes, in closed form', times(1250, () => episode(0.004))],
  ])('agrees with weighting every example, on %s', (_, rows) => {
    const { lower, upper } = estimate(dataset(rows), SHARE)!;
    const [slowLower, slowUpper] = slowBootstrap(rows);
    expect(Math.abs(lower! - slowLower!) / (upper! - lower!)).toBeLessThan(0.05);
    expect(Math.abs(upper! - slowUpper!) / (upper! - lower!)).toBeLessThan(0.05);
  });

  test.each([20, 5000])('leaves room for faults that %d clean episodes did not show', (count) => {
    const { lower, upper } = estimate(dataset(repeat(count, [0, 3])), SHARE)!;
    expect(lower).toBe(0);
    expect(upper! / (1 - 0.025 ** (1 / count))).toBeCloseTo(1, 1);
  });

  test("is close to Student's interval for a metric without bounds", () => {
    // scipy.stats.t.interval gives 3.303 to 4.697.
    const { lower, upper } = estimate(dataset(times(35, (index) => 1 + (index % 7))), TURNS)!;
    expect([lower, upper]).toEqual([expect.closeTo(3.303, 1), expect.closeTo(4.697, 1)]);
  });

  test.each([[[3]], [repeat(20, 3)], [repeat(2000, 0.1)]])(
    'gives no interval where such a metric never varies',
    (rows) => {
      expect(estimate(dataset(rows), TURNS)).toMatchObject({ lower: null, upper: null, count: rows.length });
    },
  );
});

describe('any metric', () => {
  const options = { seed: 1, numRuns: 120 };

  test('has the value of its definition, inside an interval that is never empty for a share', () => {
    fc.assert(
      fc.property(anyEntries(1), ({ estimand, entries: [samples] }) => {
        const expected = slowValue(samples!, estimand);
        const result = estimate(samples!, estimand);
        expect(result === null).toBe(Number.isNaN(expected));
        if (!result) return;
        expect(result.value).toBeCloseTo(expected, 12);
        if (!estimand.isShare && result.lower === null) return;
        const bounds = [0, result.lower!, result.value, result.upper!, estimand.isShare ? 1 : Number.MAX_VALUE];
        expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
        expect(result.upper).toBeGreaterThan(result.lower!);
      }),
      options,
    );
  });

  test('is not changed by a repeated seed', () => {
    fc.assert(
      fc.property(anyEntries(1), ({ estimand, entries: [samples] }) => {
        const under = (seeds: number) => samples!.map(({ runs }) => ({ runs: times(seeds, () => runs[0]!) }));
        expect(estimate(under(3), estimand)).toEqual(estimate(under(1), estimand));
      }),
      { ...options, numRuns: 40 },
    );
  });

  test('is not changed by the order of the examples', () => {
    const samples = dataset(times(50, (index) => [(index % 5) / 4, 1, index % 2]));
    const shuffled = [{ runs: [select(samples[0]!.runs[0]!, sampleIndexes(50, 50, 1))] }];
    expect(estimate(shuffled, HARMONIC)).toEqual(estimate(samples, HARMONIC));
  });

  test('weighs datasets equally and counts all their examples', () => {
    expect(estimate([...dataset(repeat(90, 1)), ...dataset(repeat(10, 0))], SHARE)).toMatchObject({
      value: 0.5,
      count: 100,
    });
  });

  test('ignores a numerator whose denominator is 0', () => {
    expect(estimate(dataset([[1, 0], 0], [1, 0]), SHARE)?.value).toBeCloseTo(1 / 3, 12);
  });

  test('is absent without data in every class of every dataset', () => {
    const empty = [[], [{ runs: [] }], dataset([]), dataset([[0, 0]]), [...dataset([1]), ...dataset([])]];
    expect(empty.map((samples) => estimate(samples, SHARE))).toEqual(empty.map(() => null));
    expect(estimate(dataset([1, 0]), BALANCED)).toBeNull();
  });

  test.each<[Row[][], string]>([
    [[[1, 0], [1]], 'the same examples'],
    [[[1, NaN]], 'finite'],
    [[[50, 100]], 'scores 50 out of 1'],
    [[[-1], [1]], 'scores -1 out of 1'],
  ])('refuses the runs %j', (seeds, reason) => {
    expect(() => estimate(dataset(...seeds), SHARE)).toThrow(reason);
  });
});

describe('the spread over seeds', () => {
  test('is the sample standard deviation of the mean over datasets', () => {
    // The seeds score 0.25, 0.75 and 0.5.
    const samples = [...dataset([1, 0], [1, 0], [0, 0]), ...dataset([0], [1], [1])];
    expect(seedSpread(samples, SHARE)).toEqual({ mean: 0.5, standardDeviation: 0.25 });
  });

  test('is exactly 0 for equal seeds', () => {
    expect(seedSpread(dataset([0.1], [0.1], [0.1]), SHARE)).toEqual({ mean: 0.1, standardDeviation: 0 });
  });

  test('needs two seeds that have a value on every dataset', () => {
    const tooFew = [[], dataset([1]), dataset([1], [[0, 0]]), [...dataset([1], [0]), ...dataset([1])]];
    expect(tooFew.map((samples) => seedSpread(samples, SHARE))).toEqual(tooFew.map(() => null));
  });
});
