import type { EntityManager } from 'typeorm';
import type { Model } from '../../models/model.ts';
import { JobKind } from '../../platform/queue/job.ts';
import { laneQueue } from './lanes.ts';

// An evaluation is prepared once, runs chunk by chunk in each of its model's lanes, and is finished once.

export const prepareJob = new JobKind<{ evaluationId: string }>('prepare_evaluation');
export const chunkJob = new JobKind<{ evaluationId: string; lane: number }>('run_evaluation_chunk');
export const finishJob = new JobKind<{ evaluationId: string }>('finish_evaluation');

export function enqueuePreparation(transaction: EntityManager, evaluationId: string): Promise<void> {
  return prepareJob.enqueue(transaction, { evaluationId }, { key: evaluationId });
}

/** Joins the back of the lane's queue, so that the evaluations of one model take turns. */
export function enqueueChunk(
  transaction: EntityManager,
  evaluationId: string,
  model: Model,
  lane: number,
): Promise<void> {
  return chunkJob.enqueue(
    transaction,
    { evaluationId, lane },
    { key: `${evaluationId}:${lane}`, queue: laneQueue(model, lane) },
  );
}

export function enqueueFinish(transaction: EntityManager, evaluationId: string): Promise<void> {
  return finishJob.enqueue(transaction, { evaluationId }, { key: evaluationId });
}
