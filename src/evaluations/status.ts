import type { EntityManager } from 'typeorm';
import { notify } from '../platform/database/notifications.ts';
import { enqueue } from '../platform/queue/job.ts';
import { canBecome, hasEnded, type RunStatus } from '../platform/run-status.ts';
import { Evaluation } from './evaluation.ts';

export const statusTopic = (evaluationId: string): string => `status of ${evaluationId}`;
export const progressTopic = (evaluationId: string): string => `progress of ${evaluationId}`;
export const evaluationsTopic = (datasetId: string): string => `evaluations on ${datasetId}`;

/** Whoever changes an evaluation, its chunks or its results holds this lock. */
export function lockEvaluation(transaction: EntityManager, id: string): Promise<Evaluation> {
  return transaction.findOneOrFail(Evaluation, { where: { id }, lock: { mode: 'for_no_key_update' } });
}

/** Changes a locked evaluation, and tells those who watch it. */
export async function change(
  transaction: EntityManager,
  evaluation: Evaluation,
  changes: Partial<Evaluation>,
): Promise<void> {
  await transaction.getRepository<object>(Evaluation).update(evaluation.id, changes);
  Object.assign(evaluation, changes);
  await notify(transaction, statusTopic(evaluation.id), evaluationsTopic(evaluation.datasetId));
}

/** Returns false, and changes nothing, where its present status does not lead to this one. */
export async function become(
  transaction: EntityManager,
  evaluation: Evaluation,
  status: RunStatus,
  changes: Partial<Evaluation> = {},
): Promise<boolean> {
  if (!canBecome(evaluation.status, status)) return false;
  await change(transaction, evaluation, {
    status,
    reason: null,
    endedAt: hasEnded(status) ? new Date() : null,
    ...changes,
  });
  if (status === 'SUCCEEDED' && evaluation.followUp) await enqueue(transaction, evaluation.followUp);
  return true;
}
