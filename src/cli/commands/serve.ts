import { setFlagsFromString } from 'node:v8';
import { Command, Option } from 'commander';
import type { Service, ServiceRole } from '../../app.ts';
import { type Config, readConfig } from '../../platform/config.ts';
import { keep, makeDataFolder } from '../../platform/data-folder.ts';

/** Starts the service, and stops it cleanly on the first signal. */
export async function serve(config: Config, role: ServiceRole): Promise<Service> {
  // On a large machine V8 lets its heap grow fourfold between collections, which doubles the memory of a streamed import.
  setFlagsFromString('--heap-growing-percent=50');
  // Imported here, so that the other commands start without loading the service.
  const { startService } = await import('../../app.ts');
  const starting = startService(config, role);
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    const service = await starting;
    service.platform.logger.info('Shutting down');
    await service.stop();
    process.exit(0);
  }
  // npm passes on the Ctrl-C that the terminal has already sent, so a second signal must not cut the shutdown short.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void (stopping ??= stop()));

  const service = await starting;
  // graphile-worker does not await a job's release, which fails while the database is away. The heartbeat makes up for it.
  process.on('unhandledRejection', (err) => service.platform.logger.error({ err }, 'A background task failed'));
  // With a database and a key of its own, the service needs no data folder, and may have nowhere to write.
  if (role !== 'worker' && !(config.databaseUrl && config.adminKey)) {
    try {
      makeDataFolder(config.dataDir);
      keep(config.dataDir, 'url', service.url);
    } catch (error) {
      await service.stop();
      throw error;
    }
  }
  const adminKeyFile = config.adminKey || role === 'worker' ? undefined : `${config.dataDir}/admin-key`;
  service.platform.logger.info({ url: service.url, role, adminKeyFile }, `Errata is listening on ${service.url}`);
  return service;
}

export const serveCommand = new Command('serve')
  .description('run the service; docs/configuration.md has its settings')
  .addOption(new Option('--role <role>', 'which half to run').choices(['all', 'api', 'worker']).default('all'))
  .action(async ({ role }: { role: ServiceRole }) => {
    await serve(readConfig(), role);
  });
