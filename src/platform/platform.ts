import { randomBytes } from 'node:crypto';
import type { DataSource } from 'typeorm';
import type { Config } from './config.ts';
import { keptSecret } from './data-folder.ts';
import { type EntityClass, openDatabase } from './database/database.ts';
import { startEmbeddedDatabase } from './database/embedded/server.ts';
import { Notifications } from './database/notifications.ts';
import { SetupError } from './errors.ts';
import { createLogger, type Logger } from './logger.ts';
import { Sealer } from './sealer.ts';

/** What every concept stands on. */
export interface Platform {
  config: Config;
  logger: Logger;
  databaseUrl: string;
  database: DataSource;
  notifications: Notifications;
  sealer: Sealer;
}

/** Registers what must be undone at shutdown; the steps run last to first. */
export type OnClose = (step: () => Promise<unknown>) => void;

export async function openPlatform(config: Config, entities: EntityClass[], onClose: OnClose): Promise<Platform> {
  const logger = createLogger(config.logLevel);
  const sealer = new Sealer(secretOf(config));
  let databaseUrl = config.databaseUrl;
  if (!databaseUrl) {
    const embedded = await startEmbeddedDatabase(config.dataDir, logger);
    onClose(() => embedded.stop());
    databaseUrl = embedded.url;
  }
  const database = await openDatabase(databaseUrl, entities, logger);
  onClose(() => database.destroy());
  const notifications = new Notifications(databaseUrl, logger);
  onClose(() => notifications.close());
  await notifications.connect();
  return { config, logger, databaseUrl, database, notifications, sealer };
}

function secretOf(config: Config): string {
  if (config.secret) return config.secret;
  if (!config.databaseUrl) return keptSecret(config.dataDir, 'secret', () => randomBytes(32).toString('base64url'));
  throw new SetupError(
    'ERRATA_SECRET is required with DATABASE_URL: it encrypts stored endpoint keys, so every process on the ' +
      'database needs the same one. Make it with `openssl rand -hex 32` and keep it with your backups.',
  );
}
