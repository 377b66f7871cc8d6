import { join } from 'node:path';
import { Command } from 'commander';
import { readConfig } from '../../platform/config.ts';
import { PACKAGE_ROOT } from '../../platform/package-root.ts';
import { Client } from '../client.ts';
import { findModel } from '../names.ts';
import { evaluate } from './eval.ts';
import { importFile } from './import.ts';
import { printLeaderboard } from './leaderboard.ts';
import { addModel } from './model/add.ts';
import { serve } from './serve.ts';

/** Model-written one-step word problems, which a model this small can partly solve. */
const SAMPLE = join(PACKAGE_ROOT, 'src/cli/demo/word-problems.jsonl');
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const dataset = 'word-problems';
const model = 'SmolLM2-135M-Instruct';

async function demonstrate(client: Client): Promise<void> {
  await importFile(client, SAMPLE, { name: dataset, public: true });
  if (!(await findModel(client, model))) await addModel(client, model, { hub: REPOSITORY, public: true });
  for (const strategy of ['direct', 'chain-of-thought'] as const) {
    console.log();
    await evaluate(client, { dataset, model, strategy, maxTokens: 256 });
  }
  console.log();
  await printLeaderboard(client, [dataset]);
}

export const demoCommand = new Command('demo')
  .description('run the service, evaluate a small real model under two strategies, and leave the service up')
  .action(async () => {
    const config = { ...readConfig({ ERRATA_LOG_LEVEL: 'error', ...process.env }), clientKey: undefined };
    const service = await serve(config, 'all');
    try {
      await demonstrate(Client.from({ ...config, clientUrl: undefined }));
    } catch (error) {
      await service.stop();
      throw error;
    }
    console.log(`\nThe service is up. Explore it at ${service.url}/graphql; Ctrl-C stops it.`);
    if (!config.adminKey) console.log(`The operator's key is in ${config.dataDir}/admin-key.`);
  });
