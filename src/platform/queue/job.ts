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

/** A kind of job: its name in the queue, and the type of its payload. */
export class JobKind<Payload> {
  constructor(private readonly name: string) {}

  /** Takes a transaction, so that the job exists exactly when the work that it is for does. */
  async enqueue(transaction: EntityManager, payload: Payload, { key, queue }: Placement): Promise<void> {
    await transaction.query('SELECT FROM graphile_worker.add_job($1, $2::json, queue_name => $3, job_key => $4)', [
      this.name,
      JSON.stringify(payload),
      queue ?? null,
      `${this.name}:${key}`,
    ]);
  }

  handledBy(run: (payload: Payload, job: Job) => Promise<void>): JobHandler {
    return { name: this.name, run: (payload, job) => run(payload as Payload, job) };
  }
}
