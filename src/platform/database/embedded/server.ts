import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { makeDataFolder, requireOpen } from '../../data-folder.ts';
import { messageOf, SetupError } from '../../errors.ts';
import type { Logger } from '../../logger.ts';
import { Cluster, SUPERUSER } from './cluster.ts';

const CLUSTER_FOLDER = 'postgres';
const START_ATTEMPTS = 20;

export interface EmbeddedDatabase {
  url: string;
  stop(): Promise<void>;
}

const urlOf = (socketFolder: string): string =>
  `postgresql://${SUPERUSER}@${encodeURIComponent(socketFolder)}:5432/postgres`;

/**
 * Starts the data folder's PostgreSQL, or takes over the one that a killed service left running, and restarts it if
 * it dies. A service shows that it owns the server by a session lock, which goes when the service does.
 */
export async function startEmbeddedDatabase(dataDir: string, logger: Logger): Promise<EmbeddedDatabase> {
  makeDataFolder(dataDir);
  requireOpen(dataDir, CLUSTER_FOLDER);
  const cluster = new Cluster(join(dataDir, CLUSTER_FOLDER));
  const last = cluster.lastServer()?.socketFolder;
  let socketFolder = last && existsSync(last) ? last : cluster.makeSocketFolder();
  let stopped = false;

  async function reach(): Promise<pg.Client> {
    for (let attempt = 1; ; attempt++) {
      const client = await connect(cluster.lastServer()?.socketFolder);
      if (client) return client;
      try {
        await cluster.start(socketFolder);
      } catch (error) {
        // The processes of a killed server take a moment to go, and another service may be starting this one.
        if (error instanceof SetupError) throw error;
        if (attempt >= START_ATTEMPTS)
          throw new SetupError(`PostgreSQL did not start in ${dataDir}:\n${messageOf(error)}`);
        await sleep(250);
      }
    }
  }

  async function own(): Promise<pg.Client> {
    const client = await reach();
    const { rows } = await client.query<{ locked: boolean }>('SELECT pg_try_advisory_lock(1, 1) AS locked');
    if (!rows[0]?.locked) {
      await client.end();
      throw new SetupError(
        `Another Errata service is using ${dataDir}. Stop it, or set ERRATA_DATA_DIR to another folder. ` +
          'To run several processes on one database, set DATABASE_URL.',
      );
    }
    socketFolder = cluster.lastServer()?.socketFolder ?? socketFolder;
    client.on('end', () => {
      if (stopped) return;
      logger.error('The embedded PostgreSQL stopped; starting it again');
      owner = own();
      owner.catch((err: unknown) => logger.error({ err }, 'The embedded PostgreSQL did not start again'));
    });
    return client;
  }

  let owner = own();
  await owner.catch((error: unknown) => {
    if (cluster.lastServer()?.socketFolder !== socketFolder) rmSync(socketFolder, { recursive: true, force: true });
    throw error;
  });
  return {
    url: urlOf(socketFolder),
    async stop() {
      stopped = true;
      const client = await owner;
      const server = cluster.lastServer();
      // SIGINT is PostgreSQL's fast, clean shutdown; it removes its pid file last.
      if (server) process.kill(server.pid, 'SIGINT');
      for (let waited = 0; cluster.lastServer() && waited < 60_000; waited += 25) await sleep(25);
      await client.end();
      rmSync(socketFolder, { recursive: true, force: true });
    },
  };
}

async function connect(socketFolder: string | undefined): Promise<pg.Client | null> {
  if (!socketFolder) return null;
  // A lost connection also emits `end`, which is where it is handled.
  const client = new pg.Client({ connectionString: urlOf(socketFolder) }).on('error', () => {});
  return client.connect().then(
    () => client,
    () => null,
  );
}
