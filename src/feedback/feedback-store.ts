import { In } from 'typeorm';
import { loader } from '../platform/graphql/loader.ts';
import { groupBy } from '../platform/group-by.ts';
import { Feedback } from './feedback.ts';

/** The feedback of the caller's team on an evaluation, by the position of its result. */
export const ownFeedbackOn = loader<string, Map<number, Feedback[]>>(async ({ database, caller }, ids) => {
  const where = caller && { teamId: caller.teamId, evaluationId: In(ids) };
  const all = where ? await database.manager.find(Feedback, { where, order: { writtenAt: 'ASC' } }) : [];
  const byEvaluation = groupBy(all, ({ evaluationId }) => evaluationId);
  return ids.map((id) => groupBy(byEvaluation.get(id) ?? [], ({ position }) => position));
});
