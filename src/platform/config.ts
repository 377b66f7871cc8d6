import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { SetupError } from './errors.ts';

const SHORTEST_EXPOSED_KEY = 16;

const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .transform((url) => url.replace(/\/+$/, ''));

const environment = z.object({
  ERRATA_HOST: z.string().default('127.0.0.1'),
  ERRATA_PORT: z.coerce.number('must be a whole number from 0 to 65535').int().min(0).max(65_535).default(4000),
  DATABASE_URL: z.string().optional(),
  ERRATA_DATA_DIR: z.string().default('.errata'),
  ERRATA_ADMIN_KEY: z
    .string()
    .regex(/^[!-~]+$/, 'must be printable ASCII without spaces')
    .optional(),
  ERRATA_SECRET: z.string().optional(),
  ERRATA_RUNNER_URLS: z
    .string()
    .transform((list) => list.split(',').map((url) => url.trim()))
    .pipe(z.array(httpUrl))
    .default([]),
  ERRATA_RUNNER_SECRET: z.string().optional(),
  ERRATA_PYTHON: z.string().default('python3'),
  ERRATA_CACHE_DIR: z.string().default(join(homedir(), '.cache', 'errata')),
  ERRATA_OUTAGE_SECONDS: z.coerce.number('must be a number above 0').positive().default(30),
  ERRATA_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  ERRATA_CATALOG_MIRROR: httpUrl.optional(),
  HF_ENDPOINT: httpUrl.default('https://huggingface.co'),
  ERRATA_SERPER_URL: httpUrl.default('https://google.serper.dev'),
  ERRATA_SEARCH_EMBEDDER: z.string().default('sentence-transformers/all-mpnet-base-v2'),
  ERRATA_SEARCH_CROSS_ENCODER: z.string().default('cross-encoder/ms-marco-MiniLM-L6-v2'),
  ERRATA_URL: httpUrl.optional(),
  ERRATA_KEY: z.string().optional(),
});

export interface Config {
  host: string;
  port: number;
  /** Unset, the service runs its own PostgreSQL in the data folder. */
  databaseUrl: string | undefined;
  dataDir: string;
  adminKey: string | undefined;
  secret: string | undefined;
  /** Empty, the service runs a local runner when one is needed. */
  runnerUrls: string[];
  runnerSecret: string | undefined;
  python: string;
  cacheDir: string;
  /** How long a model may fail every call before its evaluations pause. */
  outageMs: number;
  logLevel: string;
  hubUrl: string;
  catalogMirror: string | undefined;
  serperUrl: string;
  /** The two models that re-rank a search's candidates, in turn. */
  searchEmbedder: string;
  searchCrossEncoder: string;
  /** Where the CLI finds a service that is not the local one, and its key there. */
  clientUrl: string | undefined;
  clientKey: string | undefined;
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');
}

export function readConfig(variables: NodeJS.ProcessEnv = process.env): Config {
  const parsed = environment.safeParse(Object.fromEntries(Object.entries(variables).filter(([, value]) => value)));
  if (!parsed.success) {
    throw new SetupError(parsed.error.issues.map((issue) => `${String(issue.path[0])}: ${issue.message}.`).join('\n'));
  }
  const env = parsed.data;
  if (env.ERRATA_RUNNER_URLS.length > 0 && !env.ERRATA_RUNNER_SECRET) {
    throw new SetupError('ERRATA_RUNNER_URLS needs ERRATA_RUNNER_SECRET, the secret that those runners were given.');
  }
  if (env.ERRATA_ADMIN_KEY && env.ERRATA_ADMIN_KEY.length < SHORTEST_EXPOSED_KEY && !isLoopback(env.ERRATA_HOST)) {
    throw new SetupError(
      `ERRATA_ADMIN_KEY needs at least ${SHORTEST_EXPOSED_KEY} characters when ERRATA_HOST is not a loopback address, ` +
        'since others could guess it. Make one with `openssl rand -hex 32`.',
    );
  }
  return {
    host: env.ERRATA_HOST,
    port: env.ERRATA_PORT,
    databaseUrl: env.DATABASE_URL,
    dataDir: resolve(env.ERRATA_DATA_DIR),
    adminKey: env.ERRATA_ADMIN_KEY,
    secret: env.ERRATA_SECRET,
    runnerUrls: env.ERRATA_RUNNER_URLS,
    runnerSecret: env.ERRATA_RUNNER_SECRET,
    python: env.ERRATA_PYTHON,
    cacheDir: resolve(env.ERRATA_CACHE_DIR),
    outageMs: env.ERRATA_OUTAGE_SECONDS * 1000,
    logLevel: env.ERRATA_LOG_LEVEL,
    hubUrl: env.HF_ENDPOINT,
    catalogMirror: env.ERRATA_CATALOG_MIRROR,
    serperUrl: env.ERRATA_SERPER_URL,
    searchEmbedder: env.ERRATA_SEARCH_EMBEDDER,
    searchCrossEncoder: env.ERRATA_SEARCH_CROSS_ENCODER,
    clientUrl: env.ERRATA_URL,
    clientKey: env.ERRATA_KEY,
  };
}
