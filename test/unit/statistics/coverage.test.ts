import { afterAll, expect, test } from '@jest/globals';
import { compare } from '../../../evaluators/statistics/compare.ts';
import { estimate } from '../../../evaluators/statistics/estimate.ts';
import { mcNemar } from '../../../evaluators/statistics/mcnemar.ts';
import { seededRandom } from '../../../evaluators/statistics/random.ts';
import { rankRanges } from '../../../evaluators/statistics/ranks.ts';
import { drawEntries, POPULATIONS } from './populations.ts';
import { choose, sum, times } from './samples.ts';

// Setting SIMULATION_TRIALS also prints the table of docs/statistics.md.
const TRIALS = Number(process.env.SIMULATION_TRIALS ?? 200);
// 95%, less a point for the methods being approximate and three standard errors for the simulation.
const LEAST_COVERAGE = 0.94 - 3 * Math.sqrt((0.95 * 0.05) / TRIALS);
const report: string[] = [];

afterAll(() => {
  if (process.env.SIMULATION_TRIALS) process.stdout.write(`${report.join('\n')}\n`);
});

function covers(interval: { lower: number | null; upper: number | null } | null, truth: number): boolean {
  return (interval?.lower ?? -Infinity) <= truth && truth <= (interval?.upper ?? Infinity);
}

test.each(POPULATIONS)('$name on $sizes examples keeps its error rates', (population) => {
  const { name, sizes, estimand, skills } = population;
  const [low, high] = skills.map((skill) => population.truth(skill)) as [number, number];
  const random = seededRandom(1);
  const trials = times(TRIALS, () => {
    const entries = drawEntries(population, [skills[0], skills[0], skills[0], skills[1], skills[1]], random);
    const gain = compare(entries[0]!, entries[3]!, estimand)!;
    return {
      valueCovered: covers(estimate(entries[0]!, estimand), low),
      differenceCovered: covers(gain, high - low),
      falsePositive: compare(entries[1]!, entries[2]!, estimand)!.pValue < 0.05,
      detected: gain.pValue < 0.05,
      // Equal models could stand in any order, so each range must hold all the places of its group.
      ranksCovered: rankRanges(entries, estimand, high > low).every(({ bestRank, worstRank }, entry) =>
        entry < 3 ? bestRank <= 3 && worstRank === 5 : bestRank === 1 && worstRank >= 2,
      ),
    };
  });
  const rate = (event: keyof (typeof trials)[number]) => trials.filter((trial) => trial[event]).length / TRIALS;
  const columns = ['valueCovered', 'differenceCovered', 'falsePositive', 'detected', 'ranksCovered'] as const;
  const cells = [name, sizes.join(' + '), ...columns.map((event) => `${(100 * rate(event)).toFixed(1)}%`)];
  report.push(`| ${cells.join(' | ')} |`);

  expect(rate('valueCovered')).toBeGreaterThan(LEAST_COVERAGE);
  expect(rate('differenceCovered')).toBeGreaterThan(LEAST_COVERAGE);
  expect(rate('falsePositive')).toBeLessThan(1 - LEAST_COVERAGE);
  expect(rate('ranksCovered')).toBeGreaterThan(LEAST_COVERAGE);
});

test.each([
  [1, 0.95],
  [5, 0.94],
  [20, 0.94],
  [30, 0.95],
  [60, 0.95],
])("McNemar's interval on %d examples covers at least %d at any rates of wins and losses", (count, least) => {
  const tables = times(count + 1, (wins) =>
    times(count - wins + 1, (losses) => ({
      wins,
      losses,
      ways: choose(count, wins) * choose(count - wins, losses),
      interval: mcNemar({ wins, losses }, count),
    })),
  ).flat();
  const rates = [0, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9, 0.97];
  const coverages = rates.flatMap((win) =>
    rates
      .filter((loss) => loss <= win && win + loss <= 1)
      .map((loss) => {
        const chances = tables
          .filter(({ interval }) => covers(interval, win - loss))
          .map(
            ({ wins, losses, ways }) =>
              ways * win ** wins * loss ** losses * (1 - win - loss) ** (count - wins - losses),
          );
        return sum(chances);
      }),
  );
  report.push(`McNemar's interval, ${count} examples: at least ${(100 * Math.min(...coverages)).toFixed(1)}%`);
  expect(Math.min(...coverages)).toBeGreaterThan(least);
});
