import { setTimeout as sleep } from 'node:timers/promises';
import type { EntityManager } from 'typeorm';
import type { Queryable } from '../../platform/database/database.ts';
import { notify } from '../../platform/database/notifications.ts';
import type { Job } from '../../platform/queue/job.ts';
import type { Evaluation } from '../evaluation.ts';
import { type Generation, insertGenerations } from '../generation-cache.ts';
import { insertResults, type NewResult } from '../result-store.ts';
import { progressTopic } from '../status.ts';

/** The most that a reply waits for its write to begin, and so about what a kill can cost. */
const FLUSH_MS = 50;

export interface Recorded extends NewResult {
  cacheHits: number;
}

interface Batch {
  generations: Generation[];
  results: Recorded[];
}

function sum(counts: (number | null)[]): number | null {
  return counts.reduce((total, count) => (total === null || count === null ? null : total + count), 0);
}

/** Writes one job's generations and results, in batches. */
export class Recorder {
  #open: Batch | null = null;
  #written: Promise<void> = Promise.resolve();
  readonly #closing = new AbortController();

  constructor(
    private readonly database: Queryable,
    private readonly job: Job,
    private readonly evaluation: Evaluation,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Resolves when it is stored. */
  addGeneration(generation: Generation): Promise<void> {
    this.#batch().generations.push(generation);
    return this.#written;
  }

  addResult(result: Recorded): void {
    this.#batch().results.push(result);
  }

  /** Writes what is left, and throws if any write failed. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#written;
  }

  #batch(): Batch {
    if (this.#open) return this.#open;
    const batch = (this.#open = { generations: [], results: [] });
    const due = sleep(FLUSH_MS, undefined, { signal: this.#closing.signal }).catch(() => {});
    const earlier = this.#written;
    this.#written = Promise.allSettled([earlier, due]).then(async () => {
      this.#open = null;
      await this.job
        .write((transaction) => this.#write(transaction, batch))
        .catch(async (error: unknown) => {
          // The replies were paid for, and are as good to whichever worker has the job now.
          await insertGenerations(this.database, this.evaluation.teamId, batch.generations).catch(() => {});
          throw error;
        });
      return earlier;
    });
    this.#written.catch(this.onFailure);
    return batch;
  }

  async #write(transaction: EntityManager, { generations, results }: Batch): Promise<void> {
    const { id, pin } = this.evaluation;
    await insertGenerations(transaction, this.evaluation.teamId, generations);

    // Replies count whatever has become of the evaluation, but its results stop with it.
    const open = await transaction.query<unknown[]>(
      `SELECT FROM evaluation WHERE id = $1 AND status IN ('RUNNING', 'PAUSED') AND pin ->> 'identity' = $2 FOR NO KEY UPDATE`,
      [id, pin!.identity],
    );
    const inserted = open.length > 0 && results.length > 0 ? await insertResults(transaction, id, results) : new Set();
    const calls = generations.filter(({ modelId }) => modelId !== null);
    await transaction.query(
      `UPDATE evaluation SET done = done + $2, cache_hits = cache_hits + $3, model_calls = model_calls + $4,
         prompt_tokens = prompt_tokens + $5, completion_tokens = completion_tokens + $6
       WHERE id = $1`,
      [
        id,
        inserted.size,
        sum(results.map(({ position, cacheHits }) => (inserted.has(position) ? cacheHits : 0))),
        calls.length,
        sum(calls.map(({ promptTokens }) => promptTokens)),
        sum(calls.map(({ completionTokens }) => completionTokens)),
      ],
    );
    await notify(transaction, progressTopic(id));
  }
}
