import { type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import { subtract } from '../../evaluators/statistics/noise.ts';
import { type RankRange, rankRanges } from '../../evaluators/statistics/ranks.ts';
import { digestOf } from '../platform/digest.ts';
import { groupBy } from '../platform/group-by.ts';
import { LeaderboardEntry } from './entry.ts';
import type { Grid, Pooling } from './pooling.ts';

/** An entry's place in the order, which is also its cursor: the score with better ones lower, then the key. */
export type Place = [number, string];

export function placeOf({ score, key }: LeaderboardEntry): Place {
  return [metrics[score.name].higherIsBetter ? -score.value : score.value, key];
}

export function comparePlaces(a: Place, b: Place): number {
  return subtract(a[0], b[0]) || Number(a[1] > b[1]) - Number(a[1] < b[1]);
}

/** Best first. */
export async function rankEntries(
  pooling: Pooling,
  grids: Map<string, Grid>,
  metric: MetricName,
): Promise<LeaderboardEntry[]> {
  const scores = await Promise.all([...grids.values()].map((grid) => pooling.metric(grid, metric)));
  const entries = [...grids].flatMap(([identity, grid], index) => {
    const [first, score] = [grid[0]![0]!, scores[index]];
    const key = `${first.modelId} ${digestOf(identity).slice(0, 16)}`;
    return score ? [Object.assign(new LeaderboardEntry(), { key, grid, pooling, score, label: first.label() })] : [];
  });
  entries.sort((a, b) => comparePlaces(placeOf(a), placeOf(b)));

  const { estimand, higherIsBetter } = metrics[metric];
  let ranges: Promise<RankRange[]> | undefined;
  const testAll = async (): Promise<RankRange[]> =>
    rankRanges(await Promise.all(entries.map(({ grid }) => pooling.samples(grid, metric))), estimand, higherIsBetter);
  for (const [index, entry] of entries.entries()) {
    const above = entries[index - 1];
    entry.rank = above && subtract(above.score.value, entry.score.value) === 0 ? above.rank : index + 1;
    entry.range = async () => (await (ranges ??= testAll()))[index]!;
  }
  tellApart(entries);
  return entries;
}

/** Entries of one model whose few words are the same differ in a prompt's text or in the model's revision. */
function tellApart(entries: LeaderboardEntry[]): void {
  for (const alike of groupBy(entries, ({ grid, label }) => `${grid[0]![0]!.modelId} ${label}`).values()) {
    if (alike.length === 1) continue;
    const differsInModel = new Set(alike.map(({ grid }) => grid[0]![0]!.pin?.identity)).size > 1;
    const differsInSettings = new Set(alike.map(({ grid }) => grid[0]![0]!.settingsDigest)).size > 1;
    for (const entry of alike) {
      const { pin, settingsDigest } = entry.grid[0]![0]!;
      if (differsInModel) entry.label += `, revision ${pin!.identity.split('@').at(-1)!.slice(0, 7)}`;
      if (differsInSettings) entry.label += `, settings ${settingsDigest.slice(0, 7)}`;
    }
  }
}
