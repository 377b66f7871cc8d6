import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEmbeddedDatabase } from '../../dist/src/platform/database/embedded/server.js';
import { createLogger } from '../../dist/src/platform/logger.js';

/** One PostgreSQL for the whole run. Each service under test gets a database of its own in it. */
export default async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'errata-test-'));
  const postgres = await startEmbeddedDatabase(folder, createLogger('silent'));
  process.env.TEST_POSTGRES_URL = postgres.url;
  globalThis.testPostgres = { postgres, folder };
}
