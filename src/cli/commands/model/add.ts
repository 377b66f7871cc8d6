import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { readConfig } from '../../../platform/config.ts';
import { Client, CommandError } from '../../client.ts';
import { secretFrom, toInteger } from '../../options.ts';

interface Options {
  endpoint?: string;
  modelName?: string;
  maxConcurrency?: number;
  hub?: string;
  revision?: string;
  keyEnv?: string;
  public?: boolean;
}

function sourceOf(name: string, { endpoint, modelName, maxConcurrency, hub, revision, keyEnv }: Options): object {
  const secret = secretFrom(keyEnv);
  if (endpoint)
    return { endpoint: { baseUrl: endpoint, modelName: modelName ?? name, apiKey: secret, maxConcurrency } };
  if (hub) return { hub: { repository: hub.startsWith('.') ? resolve(hub) : hub, revision, token: secret } };
  throw new CommandError('Say where the model runs, with --endpoint or --hub.');
}

export async function addModel(client: Client, name: string, options: Options): Promise<void> {
  const input = { name, source: sourceOf(name, options), visibility: options.public ? 'PUBLIC' : 'PRIVATE' };
  const { model } = await client.mutate<{ model: { id: string } }>('registerModel', input, 'model { id }');
  console.log(`${name}: ${model.id}`);
}

export const addCommand = new Command('add')
  .description('register a model')
  .argument('<name>')
  .option('--endpoint <url>', "the base URL of a server that speaks OpenAI's chat protocol")
  .option('--model-name <name>', 'its name on that server; by default <name>')
  .option('--max-concurrency <calls>', 'the most calls to make to it at once', toInteger)
  .addOption(
    new Option('--hub <repository>', 'weights on Hugging Face, or a local folder').conflicts([
      'endpoint',
      'modelName',
      'maxConcurrency',
    ]),
  )
  .addOption(new Option('--revision <revision>', 'their branch, tag or commit').conflicts('endpoint'))
  .option('--key-env <variable>', "the environment variable that holds the endpoint's key or the hub's token")
  .option('--public', 'let anyone see it')
  .action((name: string, options: Options) => addModel(Client.from(readConfig()), name, options));
