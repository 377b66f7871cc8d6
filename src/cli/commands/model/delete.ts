import { Command } from 'commander';
import { readConfig } from '../../../platform/config.ts';
import { Client } from '../../client.ts';
import { requireModel } from '../../names.ts';

export const deleteCommand = new Command('delete')
  .description('delete a model and its key; its evaluations stop, keep their results and leave the leaderboards')
  .argument('<name>')
  .action(async (name: string) => {
    const client = Client.from(readConfig());
    await client.mutate('deleteModel', { id: (await requireModel(client, name)).id }, '');
    console.log(`Deleted ${name}`);
  });
