import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { EntityManager } from 'typeorm';
import { type CallableModel, Model } from '../../models/model.ts';
import type { Signals } from '../../models/model-gateway.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import { type Job, JobLost } from '../../platform/queue/job.ts';
import { hasEnded, type RunStatus } from '../../platform/run-status.ts';
import { toStorable } from '../../platform/text.ts';
import { NAMED_TOPIC } from '../../teams/named.ts';
import { Evaluation, type LiveEvaluation } from '../evaluation.ts';
import { become, lockEvaluation, statusTopic } from '../status.ts';

/** A fault of our own gets this many tries, in case it was the database's. */
const MAX_ATTEMPTS = 4;

export interface Supervised {
  evaluation: LiveEvaluation;
  model: CallableModel;
  signals: Signals;
  /** Raises the `halt` signal. The first reason given is what the job ends with. */
  halt(this: void, reason: unknown): void;
  /** Runs a transaction on the locked evaluation, unless its status has moved on. */
  write<T>(this: void, work: (transaction: EntityManager, locked: Evaluation) => Promise<T>): Promise<T | undefined>;
}

export interface Step {
  evaluationId: string;
  /** The status in which there is work for this step. */
  status: RunStatus;
  run(supervised: Supervised): Promise<void>;
  /** Enqueues the step again, when the worker shuts down in the middle of it. */
  again(transaction: EntityManager, model: Model): Promise<void>;
}

class StatusChanged extends Error {}
class ModelDeleted extends Error {}

/** Runs one step of an evaluation: stops it when the evaluation stops, and turns what goes wrong into a status. */
export async function supervise({ database, notifications, logger }: Platform, job: Job, step: Step): Promise<void> {
  const { evaluationId: id } = step;
  const halting = new AbortController();
  const aborting = new AbortController();
  setMaxListeners(0, halting.signal, aborting.signal);
  const abort = (reason: unknown): void => [halting, aborting].forEach((controller) => controller.abort(reason));

  let resumptions: number | undefined;
  const isDue = (evaluation: Evaluation): boolean =>
    evaluation.status === step.status && evaluation.resumptions === resumptions;

  async function look(): Promise<Pick<Supervised, 'evaluation' | 'model'>> {
    const evaluation = await database
      .createQueryBuilder(Evaluation, 'it')
      .addSelect('it.prompt')
      .where({ id })
      .getOneOrFail();
    const model = await database.manager.findOneByOrFail(Model, { id: evaluation.modelId });
    resumptions ??= evaluation.resumptions;
    if (hasEnded(evaluation.status)) abort(new StatusChanged());
    else if (!isDue(evaluation)) halting.abort(new StatusChanged());
    else if (model.deletedAt) abort(new ModelDeleted());
    return { evaluation: evaluation as LiveEvaluation, model: model as CallableModel };
  }

  const write: Supervised['write'] = (work) =>
    job.write(async (transaction) => {
      const locked = await lockEvaluation(transaction, id);
      return isDue(locked) ? work(transaction, locked) : undefined;
    });
  const end = (status: RunStatus, reason: string): Promise<unknown> =>
    write((transaction, locked) => become(transaction, locked, status, { reason: toStorable(reason) }));

  const onShutdown = (): void => abort(job.signal.reason);
  job.signal.addEventListener('abort', onShutdown);
  if (job.signal.aborted) onShutdown();
  const stops = [statusTopic(id), NAMED_TOPIC].map((topic) =>
    notifications.listen(topic, () => void look().catch(abort)),
  );
  let model: Model | undefined;
  try {
    const found = await look();
    model = found.model;
    halting.signal.throwIfAborted();
    const signals = { halt: halting.signal, abort: aborting.signal };
    await step.run({ ...found, signals, halt: (reason) => halting.abort(reason), write });
  } catch (thrown) {
    const error: unknown = thrown instanceof JobLost || !halting.signal.aborted ? thrown : halting.signal.reason;
    if (error instanceof JobLost || !model) throw error;
    if (error instanceof NeedsAttention) {
      logger.warn({ evaluationId: id, reason: error.message }, 'An evaluation paused');
      await end('PAUSED', error.message);
    } else if (error instanceof ModelDeleted) {
      await end('CANCELLED', 'Its model was deleted.');
    } else if (error instanceof StatusChanged || job.signal.aborted) {
      await write((transaction) => step.again(transaction, model!));
    } else {
      if (job.attempt < MAX_ATTEMPTS) throw error;
      const errorId = randomUUID();
      logger.error({ err: error, evaluationId: id, errorId }, 'An evaluation failed');
      await end(
        'FAILED',
        `The service failed. Give its operator the error id ${errorId}, and resume once it is mended.`,
      );
    }
  } finally {
    job.signal.removeEventListener('abort', onShutdown);
    for (const stop of stops) stop();
  }
}
