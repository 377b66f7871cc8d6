import { Command, Option } from 'commander';
import { readConfig } from '../../../platform/config.ts';
import { Client, CommandError } from '../../client.ts';
import { requireModel } from '../../names.ts';
import { secretFrom, toInteger } from '../../options.ts';

interface Options {
  endpoint?: string;
  modelName?: string;
  maxConcurrency?: number;
  keyEnv?: string;
  sameModel?: boolean;
  newRevision?: boolean;
  public?: boolean;
  private?: boolean;
}

async function updateModel(client: Client, name: string, options: Options): Promise<void> {
  if (Object.keys(options).length === 0)
    throw new CommandError('Say what to change: see `errata model update --help`.');
  const secret = secretFrom(options.keyEnv);
  const { id, kind } = await requireModel(client, name);
  const endpoint = {
    baseUrl: options.endpoint,
    modelName: options.modelName,
    maxConcurrency: options.maxConcurrency,
    apiKey: kind === 'HUB' ? undefined : secret,
    newRevision: options.sameModel ? false : options.newRevision,
  };
  const input = {
    id,
    endpoint: Object.values(endpoint).some((value) => value !== undefined) ? endpoint : undefined,
    hubToken: kind === 'HUB' ? secret : undefined,
    visibility: (options.public && 'PUBLIC') ?? (options.private && 'PRIVATE'),
  };
  const { model } = await client.mutate<{ model: { revision: number } }>('updateModel', input, 'model { revision }');
  console.log(`Updated ${name}, at revision ${model.revision}`);
}

export const updateCommand = new Command('update')
  .description('change how a model is reached, or who sees it; what is left out stays')
  .argument('<name>')
  .option('--endpoint <url>', 'a new base URL; the key does not follow to another host, so give --key-env again')
  .option('--model-name <name>', 'a new name on that server')
  .option('--max-concurrency <calls>', 'the most calls to make to it at once', toInteger)
  .option('--key-env <variable>', 'the environment variable that holds the new key or hub token')
  .addOption(new Option('--same-model', 'it has only moved: keep its cache and ranks').conflicts('newRevision'))
  .option('--new-revision', 'another model stands behind it; the default when its address or name there changes')
  .addOption(new Option('--public', 'let anyone see it').conflicts('private'))
  .option('--private', 'let only your team see it')
  .action((name: string, options: Options) => updateModel(Client.from(readConfig()), name, options));
