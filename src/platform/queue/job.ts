import type { EntityManager } from 'typeorm';

/** A job in progress. Any job may run twice, so all that it writes must be safe to repeat. */
export interface Job {
  /** Aborted when the worker shuts down. The job should then keep what it has and enqueue the rest. */
  signal: AbortSignal;
  /** Counted from 1. A job that throws is tried again. */
  attempt: number;
  /** Runs a transaction while the job is still this worker's, and throws `JobLost` once it is not. */
  write<T>(work: (transaction: EntityManager) => Promise<T>): Promise<T>;
}

export class JobLost extends Error {
  constructor() {
    super('The job was given to another worker');
  }
}

export interface JobHandler {
  name: string;
  run(payload: unknown, job: Job): Promise<void>;
}

interface Placement {
  /** A waiting job with the same key is replaced. */
  key: string;
  /** The jobs of one queue run one at a time, across all workers, oldest first. */
  queue?: string;
}

/** A job that is stored as data, to be enqueued when something else has happened. */
export interface DeferredJob extends Placement {
  name: string;
  payload: object;
}

/** Takes a transaction, so that the job exists exactly when the work that it is for does. */
export async function enqueue(transaction: EntityManager, { name, payload, key, queue }: DeferredJob): Promise<void> {
  await transaction.query('SELECT FROM graphile_worker.add_job($1, $2::json, queue_name => $3, job_key => $4)', [
    name,
    JSON.stringify(payload),
    queue ?? null,
    `${name}:${key}`,
  ]);
}

/** A kind of job: its name in the queue, and the type of its payload. */
export class JobKind<Payload extends object> {
  constructor(private readonly name: string) {}

  later(payload: Payload, placement: Placement): DeferredJob {
    return { name: this.name, payload, ...placement };
  }

  enqueue(transaction: EntityManager, payload: Payload, placement: Placement): Promise<void> {
    return enqueue(transaction, this.later(payload, placement));
  }

  handledBy(run: (payload: Payload, job: Job) => Promise<void>): JobHandler {
    return { name: this.name, run: (payload, job) => run(payload as Payload, job) };
  }
}
