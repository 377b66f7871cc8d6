import { ID, InputType, Int } from 'type-graphql';
import type { EntityManager } from 'typeorm';
import { visibleEvaluation } from '../evaluations/evaluation-scope.ts';
import { uncheckedResult } from '../evaluations/result-store.ts';
import type { Result } from '../evaluations/result.ts';
import { lock } from '../platform/database/database.ts';
import { invalid, notFound, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { AuthorKind, type Feedback } from './feedback.ts';

/** How long a result stays with an annotator who does not come back. */
const HOLD = `interval '30 minutes'`;

@InputType({ description: 'Which results to hand out for labelling.' })
export class ClaimResultInput {
  @NonNull(() => ID, 'An evaluation that you can see.')
  evaluationId!: string;

  @NonNull(() => Int, 'Above 1, each result goes to so many keys in turn, so that agreement can be measured.', 1)
  labelsPerResult!: number;

  @Nullable(() => AuthorKind, 'Count only feedback of this kind, as when people check what a model has labelled.')
  authorKind?: AuthorKind | null;

  @NonNull(() => Boolean, 'First gives back all that this key holds, as after a page is reloaded.', false)
  releaseHeld!: boolean;
}

export function lockQueue(transaction: EntityManager, teamId: string, evaluationId: string): Promise<void> {
  return lock(transaction, `feedback of ${teamId} on ${evaluationId}`);
}

export async function releaseClaim(
  transaction: EntityManager,
  { teamId, evaluationId, position, authorKeyId }: Feedback,
): Promise<void> {
  const sql = 'DELETE FROM feedback_claim WHERE team_id = $1 AND evaluation_id = $2 AND position = $3 AND key_id = $4';
  await transaction.query(sql, [teamId, evaluationId, position, authorKeyId]);
}

/**
 * Holds the next result that lacks labels for the caller's key. Each call gives another, so annotators may share a key
 * and may skip one. The result is null when none is free.
 */
export async function claimResult(
  context: TeamContext,
  input: ClaimResultInput,
): Promise<{ result: Result | null; held: number }> {
  const { teamId, keyId } = context.caller;
  const evaluation = await visibleEvaluation(context, input.evaluationId);
  if (!evaluation) throw notFound('evaluationId', 'evaluation', input.evaluationId);
  if (
    evaluation.settings?.strategy === 'errorDetection' ||
    evaluation.metrics.some(({ name }) => name === 'JUDGMENT_ACCURACY')
  ) {
    throw invalid(
      'evaluationId',
      'Its results are verdicts, not attempts at an answer. Give an evaluation that answers.',
    );
  }
  const wanted = requireBetween('labelsPerResult', input.labelsPerResult, 1, 100);
  const [claimed] = await context.database.transaction(async (transaction) => {
    await lockQueue(transaction, teamId, evaluation.id);
    if (input.releaseHeld)
      await transaction.query('DELETE FROM feedback_claim WHERE evaluation_id = $1 AND key_id = $2', [
        evaluation.id,
        keyId,
      ]);
    return transaction.query<{ position: number }[]>(
      // A missing prediction has no messages. JSON operators would fail on a NUL in another episode.
      `INSERT INTO feedback_claim (team_id, evaluation_id, position, key_id, expires_at)
       SELECT $1::text, $2::text, position, $3::text, now() + ${HOLD} FROM result
       WHERE evaluation_id = $2::text AND outcome <> 'REJECTED' AND episode::text NOT LIKE '{"messages":[],%'
         AND position NOT IN (
           SELECT position FROM feedback_claim WHERE team_id = $1::text AND evaluation_id = $2::text AND expires_at > now()
           UNION ALL
           SELECT position FROM feedback WHERE team_id = $1::text AND evaluation_id = $2::text AND author_kind = coalesce($5, author_kind)
           GROUP BY 1 HAVING count(*) >= $4 OR bool_or(author_key_id = $3::text)
         )
       ORDER BY position LIMIT 1
       ON CONFLICT (team_id, evaluation_id, position) DO UPDATE SET key_id = excluded.key_id, expires_at = excluded.expires_at
       RETURNING position`,
      [teamId, evaluation.id, keyId, wanted, input.authorKind],
    );
  });
  const [{ held }] = await context.database.query<[{ held: number }]>(
    'SELECT count(*)::integer AS held FROM feedback_claim WHERE team_id = $1 AND evaluation_id = $2 AND expires_at > now()',
    [teamId, evaluation.id],
  );
  return { result: claimed ? await uncheckedResult(context, [evaluation.id, claimed.position]) : null, held };
}
