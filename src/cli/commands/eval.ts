import { Command, Option } from 'commander';
import { readConfig } from '../../platform/config.ts';
import { Client } from '../client.ts';
import { follow } from '../follow.ts';
import { datasetId, requireModel } from '../names.ts';
import { toInteger, toNumber } from '../options.ts';
import { STRATEGIES, strategyOf, type StrategyOptions } from '../strategy.ts';

interface Options extends StrategyOptions {
  dataset: string;
  model: string;
  judge?: string;
  temperature?: number;
  topP?: number;
  maxTokens?: number;
  seed?: number;
  limit?: number;
  limitSeed?: number;
  detach?: boolean;
}

export async function evaluate(client: Client, options: Options): Promise<void> {
  const { judge, temperature, topP, maxTokens, seed, limit, limitSeed } = options;
  const { evaluation } = await client.mutate<{ evaluation: { id: string } }>(
    'startEvaluation',
    {
      datasetId: await datasetId(client, options.dataset),
      modelId: (await requireModel(client, options.model)).id,
      judgeModelId: judge && (await requireModel(client, judge)).id,
      strategy: await strategyOf(client, options),
      sampling: { temperature, topP, maxTokens },
      seed,
      limit,
      limitSeed,
    },
    'evaluation { id }',
  );
  if (options.detach) console.log(evaluation.id);
  else await follow(client, evaluation.id);
}

export const evalCommand = new Command('eval')
  .description('evaluate a model on a dataset; the evaluation goes on if you leave')
  .requiredOption('--dataset <name>', 'name, team/name, or either with #version')
  .requiredOption('--model <name>', 'one of your models')
  .addOption(new Option('--strategy <strategy>').choices(Object.keys(STRATEGIES)).default('chain-of-thought'))
  .option('--instruction <text>', 'the system message')
  .option('--template <text>', "the user's message, with {{question}} in it")
  .option('--shots <count>', 'worked examples before the question', toInteger)
  .option('--shots-dataset <name>', 'where they come from; by default the evaluated dataset')
  .option('--calculator', 'for react: let the model calculate')
  .option('--search <dataset>', 'for react: let the model search these passages')
  .option('--max-turns <count>', "for react: the model's turns, the finishing one included", toInteger)
  .option('--native-tool-calls', "for react: use the protocol's tool calls in place of text")
  .option('--judge <model>', 'one of your models, to judge open answers')
  .option('--temperature <number>', '0 by default', toNumber)
  .option('--top-p <number>', '1 by default', toNumber)
  .option('--max-tokens <count>', 'for each reply', toInteger)
  .option('--seed <number>', '0 by default', toInteger)
  .option('--limit <count>', 'a seeded sample of this many examples', toInteger)
  .option('--limit-seed <number>', 'seeds that sample in place of --seed', toInteger)
  .option('--detach', 'print its id and leave')
  .action((options: Options) => evaluate(Client.from(readConfig()), options));

export const resumeCommand = new Command('resume')
  .description('go on with an evaluation, or follow one that is running')
  .argument('<id>')
  .action(async (id: string) => {
    const client = Client.from(readConfig());
    await client.mutate('resumeEvaluation', { id }, '');
    await follow(client, id);
  });

export const cancelCommand = new Command('cancel')
  .description('stop an evaluation; its finished results stay')
  .argument('<id>')
  .action(async (id: string) => {
    await Client.from(readConfig()).mutate('cancelEvaluation', { id }, '');
    console.log(`Cancelled ${id}`);
  });
