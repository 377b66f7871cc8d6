import { runMigrations } from 'graphile-worker';
import { DataSource, DefaultNamingStrategy, type EntityManager, QueryFailedError } from 'typeorm';
import { migrations } from '../../../migrations/registry.ts';
import { messageOf, SetupError } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { queueLogger } from '../queue/queue-logger.ts';

export type EntityClass = new () => object;

/** The pool, or one transaction. */
export type Queryable = DataSource | EntityManager;

export const POOL_SIZE = 16;

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

/** Connects, and brings the schema up to date. */
export async function openDatabase(url: string, entities: EntityClass[], logger: Logger): Promise<DataSource> {
  const database = new DataSource({
    type: 'postgres',
    url,
    entities,
    migrations,
    namingStrategy: new SnakeCaseColumns(),
    poolSize: POOL_SIZE,
    parseInt8: true,
    installExtensions: false,
    applicationName: 'errata',
    // Every statement here walks an index. Just after a bulk write the planner knows nothing of the new rows, and would
    // sort all of them for each page.
    extra: { options: '-c enable_bitmapscan=off -c random_page_cost=1.1 -c jit=off' },
    poolErrorHandler: (err: unknown) => logger.warn({ err }, 'A database connection was lost'),
  });
  try {
    await database.initialize();
  } catch (error) {
    throw new SetupError(`Cannot connect to PostgreSQL (${messageOf(error)}). Check DATABASE_URL and the server.`);
  }
  try {
    await database.transaction(async (transaction) => {
      await lock(transaction, 'migrations');
      await runMigrations({ connectionString: url, logger: queueLogger(logger) });
      await database.runMigrations();
    });
  } catch (error) {
    await database.destroy();
    throw error;
  }
  return database;
}

/** Makes transactions that name the same subject take turns. */
export async function lock(transaction: EntityManager, subject: string): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [subject]);
}

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof QueryFailedError && (error.driverError as { code?: string }).code === '23505';
}
