import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll } from '@jest/globals';
import pg from 'pg';
import { type Service, type ServiceRole, startService } from '../../src/app.ts';
import { readConfig } from '../../src/platform/config.ts';
import { Api } from './api.ts';

export const ADMIN_KEY = 'operator-key-for-tests';

export async function newDatabase() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const client = new pg.Client(process.env.TEST_POSTGRES_URL);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`);
  await client.end();
  return process.env.TEST_POSTGRES_URL!.replace(/postgres$/, name);
}

export function start(variables: Record<string, string>, role: ServiceRole = 'all') {
  const defaults = {
    ERRATA_PORT: '0',
    ERRATA_ADMIN_KEY: ADMIN_KEY,
    ERRATA_SECRET: 'secret-for-tests',
    ERRATA_OUTAGE_SECONDS: '1',
    ERRATA_LOG_LEVEL: process.env.ERRATA_LOG_LEVEL ?? 'silent',
  };
  return startService(readConfig({ ...defaults, ...variables }), role);
}

/** A service on a fresh database, for the tests of one file. */
export function useService(variables: () => Record<string, string> = () => ({})) {
  const running = {} as {
    service: Service;
    operator: Api;
    sql: (text: string, parameters?: unknown[]) => Promise<never[]>;
  };
  beforeAll(async () => {
    running.service = await start({ DATABASE_URL: await newDatabase(), ...variables() });
    running.operator = new Api(running.service.url, ADMIN_KEY);
    running.sql = (text, parameters) => running.service.platform.database.query(text, parameters);
  });
  afterAll(() => running.service.stop());
  return running;
}
