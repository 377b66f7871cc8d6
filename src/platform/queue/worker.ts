import { EventEmitter, setMaxListeners } from 'node:events';
import { type JobHelpers, runTaskList, type Task, type WorkerEvents } from 'graphile-worker';
import pg from 'pg';
import type { Platform } from '../platform.ts';
import { beat, HEARTBEAT_MS, retire } from './heartbeat.ts';
import { type Job, type JobHandler, JobLost } from './job.ts';
import { queueLogger } from './queue-logger.ts';

/** Jobs mostly wait for models, so many run at once. */
const CONCURRENT_JOBS = 256;
/** Each heartbeat looks for work, so a poll by each idle slot is only a last resort. */
const POLL_MS = 600_000;
const NUDGE_MS = 5;

/** Starts running jobs, and returns the function that stops. */
export async function startWorker(platform: Platform, handlers: JobHandler[]): Promise<() => Promise<void>> {
  const { database, logger } = platform;
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  const running = new Set<string>();

  const jobOf = ({ job }: JobHelpers): Job => ({
    signal: shutdown.signal,
    attempt: job.attempts,
    write: (work) =>
      database.transaction(async (transaction) => {
        const value = await work(transaction);
        // Checked last, so that a job's row is always locked after the rows that it works on.
        const owned = await transaction.query<unknown[]>(
          'SELECT FROM graphile_worker._private_jobs WHERE id = $1 AND locked_by = $2 FOR SHARE',
          [job.id, job.locked_by],
        );
        if (owned.length === 0) throw new JobLost();
        return value;
      }),
  });
  const taskOf =
    (handler: JobHandler): Task =>
    async (payload, helpers) => {
      running.add(helpers.job.id);
      try {
        await handler.run(payload, jobOf(helpers));
      } finally {
        running.delete(helpers.job.id);
      }
    };

  const onConnectionError = (err: Error): void => logger.warn({ err }, 'A queue connection was lost');
  const connections = new pg.Pool({ connectionString: platform.databaseUrl, max: 4 })
    .on('error', onConnectionError)
    .on('connect', (client) => client.on('error', onConnectionError));
  const events: WorkerEvents = new EventEmitter();
  const pool = runTaskList(
    { concurrency: CONCURRENT_JOBS, pollInterval: POLL_MS, noHandleSignals: true, logger: queueLogger(logger), events },
    Object.fromEntries(handlers.map((handler) => [handler.name, taskOf(handler)])),
    connections,
  );

  // graphile-worker looks for a job before it has freed the last one's queue, and a look hides all queues from
  // other looks. Without another look just after, the next job would wait for a poll.
  const nudge = (): void => {
    if (!shutdown.signal.aborted) pool.nudge(1);
  };
  events.on('job:start', nudge);
  events.on('job:complete', () => [1, 10].forEach((factor) => setTimeout(nudge, factor * NUDGE_MS)));

  const heartbeat = (): Promise<void> =>
    beat(database, pool.id, [...running]).then(nudge, (err: unknown) => logger.warn({ err }, 'A heartbeat failed'));
  await heartbeat();
  const timer = setInterval(() => void heartbeat(), HEARTBEAT_MS);

  return async () => {
    const drained = pool.gracefulShutdown();
    shutdown.abort();
    await drained;
    clearInterval(timer);
    await connections.end();
    await retire(database, pool.id);
  };
}
