import type { EntityManager } from 'typeorm';
import { climbs, released } from '../../evaluators/ladder.ts';
import { forStatistics, measure } from '../../evaluators/metrics/measure.ts';
import { metrics } from '../../evaluators/metrics/registry.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { readVectors } from '../evaluations/vectors.ts';
import { lock } from '../platform/database/database.ts';
import { notify } from '../platform/database/notifications.ts';
import { type JobHandler, JobKind } from '../platform/queue/job.ts';
import { Challenge, challengeTopic } from './challenge.ts';
import { Parts } from './parts.ts';
import { Submission } from './submission.ts';

export const climbJob = new JobKind<{ submissionId: string }>('climb_ladder');

/** Whoever counts a team's quota or moves its score holds this lock. */
export function lockEntrant(transaction: EntityManager, challengeId: string, teamId: string): Promise<void> {
  return lock(transaction, `submissions of ${teamId} to ${challengeId}`);
}

/** Puts a submission whose evaluation has succeeded on its team's ladder. Doing so twice changes nothing. */
export async function climb(transaction: EntityManager, submissionId: string): Promise<void> {
  const submissions = transaction.getRepository(Submission);
  const { challengeId, teamId, evaluationId } = await submissions.findOneByOrFail({ id: submissionId });
  await lockEntrant(transaction, challengeId, teamId);
  if ((await submissions.findOneByOrFail({ id: submissionId })).improved !== null) return;

  const challenge = await transaction.findOneByOrFail(Challenge, { id: challengeId });
  const { metric } = challenge;
  const parts = await Parts.of(transaction, challenge);
  const best = await submissions.findOneBy({ challengeId, teamId, isBest: true });
  const vectors = await readVectors(
    transaction,
    [evaluationId, ...(best ? [best.evaluationId] : [])].map((id) => [id, metric]),
  );
  const samples = vectors.map((vector) => parts.public(vector!));
  const [candidate, standing] = forStatistics(metric, samples);
  // A model that is held up past the close could otherwise answer from what the final ranking shows.
  const { endedAt, settings } = await transaction.findOneByOrFail(Evaluation, { id: evaluationId });
  const isLate = settings !== null && endedAt! > challenge.closesAt;
  const improved = !isLate && (!standing || climbs(standing, candidate!, metrics[metric].estimand));
  const publicScore = improved
    ? released(measure(metric, [samples[0]!])!.value, parts.publicCount)
    : (best?.publicScore ?? null);
  if (improved && best) await submissions.update(best.id, { isBest: false });
  await submissions.update(submissionId, { improved, isBest: improved, publicScore });
  await notify(transaction, challengeTopic(challengeId));
}

export const climbHandler: JobHandler = climbJob.handledBy(({ submissionId }, job) =>
  job.write((transaction) => climb(transaction, submissionId)),
);
