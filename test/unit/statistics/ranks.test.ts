import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compare } from '../../../evaluators/statistics/compare.ts';
import type { Estimand, Sample } from '../../../evaluators/statistics/observations.ts';
import { rankRanges, type RankRange } from '../../../evaluators/statistics/ranks.ts';
import { anyEntries, dataset, repeat, SHARE, slowValue, times } from './samples.ts';

function slowRanges(entries: Sample[][], estimand: Estimand, higherIsBetter: boolean): RankRange[] {
  const pairs = entries.flatMap((first, a) =>
    entries.slice(0, a).map((second, b) => {
      const { difference, pValue } = compare(second, first, estimand)!;
      const [better, worse] = difference > 0 === higherIsBetter ? [a, b] : [b, a];
      return { better, worse, difference, pValue };
    }),
  );
  let adjusted = 0;
  const significant = pairs
    .toSorted((x, y) => x.pValue - y.pValue)
    .filter(({ pValue }, position) => (adjusted = Math.max(adjusted, pValue * (pairs.length - position))) < 0.05);
  return entries.map((_, entry) => ({
    rank: 1 + pairs.filter(({ worse, difference }) => worse === entry && difference !== 0).length,
    bestRank: 1 + significant.filter(({ worse }) => worse === entry).length,
    worstRank: entries.length - significant.filter(({ better }) => better === entry).length,
  }));
}

const scoring = (right: number) => dataset(times(100, (example) => Number(example < right)));
const table = (entries: Sample[][], higherIsBetter = true) =>
  rankRanges(entries, SHARE, higherIsBetter).map(
    ({ rank, bestRank, worstRank }) => `${rank} (${bestRank}-${worstRank})`,
  );

test("ranges are those of every pair's comparison under Holm's adjusted p-values", () => {
  fc.assert(
    fc.property(anyEntries(5), fc.boolean(), ({ estimand, entries }, higherIsBetter) => {
      const scored = entries.filter((samples) => !Number.isNaN(slowValue(samples, estimand)));
      expect(rankRanges(scored, estimand, higherIsBetter)).toEqual(slowRanges(scored, estimand, higherIsBetter));
    }),
    { seed: 1, numRuns: 120 },
  );
});

test('ties share a rank, and the direction turns the table over', () => {
  const entries = [50, 90, 50, 48, 10].map(scoring);
  expect(table(entries)).toEqual(['2 (2-4)', '1 (1-1)', '2 (2-4)', '4 (2-4)', '5 (5-5)']);
  expect(table(entries, false)).toEqual(['3 (2-4)', '5 (5-5)', '3 (2-4)', '2 (2-4)', '1 (1-1)']);
});

test('the level eases with each rejection, and no further', () => {
  // A lead of 6 flips has p = 0.031, which passes only as the last test standing.
  expect(table([90, 16, 10].map(scoring))).toEqual(['1 (1-1)', '2 (2-2)', '3 (3-3)']);
  expect(table([22, 16, 10].map(scoring))).toEqual(['1 (1-2)', '2 (1-3)', '3 (2-3)']);
});

test('the same scores summed in another order tie', () => {
  expect(table([dataset([0.1, 0.2, 0.3]), dataset([0.3, 0.2, 0.1])])).toEqual(['1 (1-2)', '1 (1-2)']);
});

test('an entry without data comes last and could be anywhere', () => {
  expect(table([dataset(repeat(100, [0, 0])), scoring(90), scoring(10)])).toEqual(['3 (1-3)', '1 (1-2)', '2 (2-3)']);
});

test('a leaderboard may have no entry or one', () => {
  expect([table([]), table([scoring(5)])]).toEqual([[], ['1 (1-1)']]);
});

test('entries on different examples are refused', () => {
  expect(() => table([scoring(5), dataset([1])])).toThrow('Cannot pair 100 examples with 1.');
});
