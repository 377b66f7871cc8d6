import { Command } from 'commander';
import { addCommand } from './add.ts';
import { deleteCommand } from './delete.ts';
import { listCommand } from './list.ts';
import { updateCommand } from './update.ts';

export const modelCommand = new Command('model').description('manage models');
for (const command of [addCommand, listCommand, updateCommand, deleteCommand]) modelCommand.addCommand(command);
