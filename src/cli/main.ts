#!/usr/bin/env node
import { program } from 'commander';
import { SetupError } from '../platform/errors.ts';
import { CommandError } from './client.ts';
import { demoCommand } from './commands/demo.ts';
import { cancelCommand, evalCommand, resumeCommand } from './commands/eval.ts';
import { importCommand } from './commands/import.ts';
import { leaderboardCommand } from './commands/leaderboard.ts';
import { modelCommand } from './commands/model/command.ts';
import { serveCommand } from './commands/serve.ts';

const commands = [
  serveCommand,
  demoCommand,
  importCommand,
  modelCommand,
  evalCommand,
  resumeCommand,
  cancelCommand,
  leaderboardCommand,
];

program
  .name('errata')
  .description(
    'Evaluates language models. Commands go to the local service, or to ERRATA_URL with the key in ERRATA_KEY.',
  );
for (const command of commands) program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommandError || error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
