import type { Queryable } from '../database/database.ts';

export const HEARTBEAT_MS = 1000;

/** Silence for this long marks a worker as dead. graphile-worker alone would hold its jobs for four hours. */
const SILENCE = `interval '5 seconds'`;

/** A lost worker is no fault of its jobs, and costs them no attempt. A job that was replaced has none left, and gets none. */
const FORGIVE = 'attempts = CASE WHEN attempts < max_attempts THEN 0 ELSE attempts END';

/** Records that the worker lives, and frees the jobs that nobody is running. */
export async function beat(database: Queryable, workerId: string, runningJobIds: string[]): Promise<void> {
  // A worker that was itself cut off, as all are when the database restarts, judges nobody until its next beat.
  const dead = await database.query<{ id: string }[]>(
    `WITH alive AS (INSERT INTO worker (id, seen_at) VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now())
     SELECT id FROM worker WHERE id <> $1 AND seen_at < now() - ${SILENCE}
       AND EXISTS (SELECT FROM worker WHERE id = $1 AND seen_at > now() - ${SILENCE})`,
    [workerId],
  );
  for (const { id } of dead) await retire(database, id);
  // A job's release is lost if the database is away at that moment, and a queue's if another worker deleted the job.
  await database.query(
    `WITH dropped AS (
       UPDATE graphile_worker._private_jobs SET locked_by = NULL, locked_at = NULL, ${FORGIVE}
       WHERE locked_by = $1 AND locked_at < now() - ${SILENCE} AND id <> ALL ($2::bigint[])
     )
     UPDATE graphile_worker._private_job_queues queue SET locked_by = NULL, locked_at = NULL
     WHERE locked_by = $1 AND locked_at < now() - ${SILENCE}
       AND NOT EXISTS (SELECT FROM graphile_worker._private_jobs WHERE job_queue_id = queue.id AND locked_by = $1)`,
    [workerId, runningJobIds],
  );
}

export async function retire(database: Queryable, workerId: string): Promise<void> {
  await database.query(`UPDATE graphile_worker._private_jobs SET ${FORGIVE} WHERE locked_by = $1`, [workerId]);
  await database.query(
    'WITH gone AS (DELETE FROM worker WHERE id = $1) SELECT graphile_worker.force_unlock_workers(ARRAY[$1])',
    [workerId],
  );
}
