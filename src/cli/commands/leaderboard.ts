import { Command } from 'commander';
import { readConfig } from '../../platform/config.ts';
import { Client, CommandError } from '../client.ts';
import { datasetId } from '../names.ts';
import { toEnum, toInteger } from '../options.ts';
import { interval, type Metric, METRIC_FIELDS, percent, printTable } from '../output.ts';

interface Entry {
  rank: number;
  bestRank: number;
  worstRank: number;
  label: string;
  model: { name: string; team: { name: string } };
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

export async function printLeaderboard(client: Client, datasets: string[], metric: string, top = 50): Promise<void> {
  const datasetIds = await Promise.all(datasets.map((name) => datasetId(client, name)));
  const { viewer, leaderboard } = await client.query<{
    viewer: { team: { name: string } } | null;
    leaderboard: Leaderboard | null;
  }>(QUERY, { datasetIds, metric, top });
  if (!leaderboard) throw new CommandError('A dataset was withdrawn just now.');
  const { entries, exclusions } = leaderboard;
  const columns = new Set(datasetIds).size > 1 ? [...new Set(datasets)] : [];

  const rowOf = ({ rank, bestRank, worstRank, label, model, score, outcomes, byDataset }: Entry): string[] => [
    String(rank),
    bestRank === worstRank ? String(bestRank) : `${bestRank}-${worstRank}`,
    model.team.name === viewer?.team.name ? model.name : `${model.team.name}/${model.name}`,
    label,
    percent(score.value),
    interval(score),
    ...columns.map((_, index) => percent(byDataset[index]!.metrics.find(({ name }) => name === metric)!.value)),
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
  .option('--metric <metric>', 'such as accuracy, exact-match or f1', toEnum, 'ACCURACY')
  .option('--top <count>', 'how many entries to show', toInteger, 50)
  .action((datasets: string[], { metric, top }: { metric: string; top: number }) =>
    printLeaderboard(Client.from(readConfig()), datasets, metric, top),
  );
