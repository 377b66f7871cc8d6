import { Command } from 'commander';
import { readConfig } from '../../platform/config.ts';
import { Client, CommandError } from '../client.ts';
import { enumValue } from '../enums.ts';
import { loadMetricFormat, type Metric, METRIC_FIELDS } from '../metrics.ts';
import { datasetId, modelReference, type NamedModel, type Viewer } from '../names.ts';
import { toInteger } from '../options.ts';
import { percent, printTable } from '../output.ts';

interface Entry {
  rank: number;
  bestRank: number;
  worstRank: number;
  label: string;
  model: NamedModel;
  score: Metric & { count: number };
  outcomes: { outcome: string; share: number }[];
  byDataset: { metrics: Metric[] }[];
}

interface Leaderboard {
  entries: { nodes: Entry[]; pageInfo: { hasNextPage: boolean } };
  exclusions: { nodes: { reason: string; message: string; evaluation: { label: string; model: { name: string } } }[] };
}

const QUERY = `query ($datasetIds: [ID!]!, $metric: MetricName!, $top: Int!) {
  viewer { team { name } }
  leaderboard(datasetIds: $datasetIds, metric: $metric) {
    entries(first: $top) {
      nodes {
        rank bestRank worstRank label model { name team { name } } score { ${METRIC_FIELDS} count }
        outcomes { outcome share } byDataset { metrics { ${METRIC_FIELDS} } }
      }
      pageInfo { hasNextPage }
    }
    exclusions(first: $top) { nodes { reason message evaluation { label model { name } } } }
  }
}`;

/** The API wants a metric even here, where the answer does not depend on it. */
const AVAILABLE = `query ($datasetIds: [ID!]!) {
  leaderboard(datasetIds: $datasetIds, metric: ACCURACY) { availableMetrics datasets { kind } }
}`;

async function defaultMetric(client: Client, datasetIds: string[]): Promise<string> {
  const { leaderboard } = await client.query<{
    leaderboard: { availableMetrics: string[]; datasets: { kind: string }[] } | null;
  }>(AVAILABLE, { datasetIds });
  const available = leaderboard?.availableMetrics ?? [];
  const ofAttempts = leaderboard?.datasets.every(({ kind }) => kind === 'ATTEMPTS');
  const preferred = [...(ofAttempts ? ['JUDGMENT_BALANCED_ACCURACY'] : []), 'ACCURACY', 'PASS_RATE'];
  return preferred.find((name) => available.includes(name)) ?? available[0] ?? 'ACCURACY';
}

interface Options {
  metric?: string;
  top?: number;
}

export async function printLeaderboard(client: Client, datasets: string[], options: Options = {}): Promise<void> {
  const chosen = await enumValue(client, 'MetricName', '--metric', options.metric);
  const datasetIds = await Promise.all(datasets.map((name) => datasetId(client, name)));
  const metric = chosen ?? (await defaultMetric(client, datasetIds));
  const show = await loadMetricFormat(client);
  const { viewer, leaderboard } = await client.query<{
    viewer: Viewer;
    leaderboard: Leaderboard | null;
  }>(QUERY, { datasetIds, metric, top: options.top ?? 50 });
  if (!leaderboard) throw new CommandError('A dataset was withdrawn just now.');
  const { entries, exclusions } = leaderboard;
  const columns = new Set(datasetIds).size > 1 ? [...new Set(datasets)] : [];

  const rowOf = ({ rank, bestRank, worstRank, label, model, score, outcomes, byDataset }: Entry): string[] => [
    String(rank),
    bestRank === worstRank ? String(bestRank) : `${bestRank}-${worstRank}`,
    modelReference(model, viewer),
    label,
    show.value(score),
    show.interval(score),
    ...columns.map((_, index) => show.value(byDataset[index]!.metrics.find(({ name }) => name === metric)!)),
    String(score.count),
    ...['NO_ANSWER', 'TRUNCATED'].map((name) => percent(outcomes.find(({ outcome }) => outcome === name)?.share ?? 0)),
  ];
  const header = [
    'Rank',
    'Could be',
    'Model',
    'Settings',
    metric,
    '95% interval',
    ...columns,
    'Examples',
    'No answer',
    'Truncated',
  ];
  if (entries.nodes.length === 0) console.log('Nothing is ranked yet.');
  else printTable([header, ...entries.nodes.map(rowOf)]);
  if (entries.pageInfo.hasNextPage) console.log('More follow: raise --top.');
  for (const { reason, message, evaluation } of exclusions.nodes) {
    if (reason !== 'SUPERSEDED') console.log(`Not ranked: ${evaluation.model.name}, ${evaluation.label}. ${message}`);
  }
}

export const leaderboardCommand = new Command('leaderboard')
  .description('rank the evaluations on a dataset, or by their mean over several')
  .argument('<dataset...>')
  .option('--metric <metric>', 'such as accuracy, f1 or average-turns; by default the main one of its evaluations')
  .option('--top <count>', 'how many entries to show; 50 by default', toInteger)
  .action((datasets: string[], options: Options) => printLeaderboard(Client.from(readConfig()), datasets, options));
