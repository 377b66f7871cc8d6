import type { EntityManager } from 'typeorm';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import type { Episode } from '../../evaluators/conversation.ts';
import type { EpisodeScore } from '../../evaluators/score-episode.ts';
import type { Queryable } from '../platform/database/database.ts';
import { inBatches, selectAs } from '../platform/database/rows.ts';
import type { Context } from '../platform/graphql/context.ts';
import { childLoader } from '../platform/graphql/loader.ts';
import { parseChildId } from '../platform/ids.ts';
import { toStorable } from '../platform/text.ts';
import { visibleEvaluation } from './evaluation-scope.ts';
import { Result } from './result.ts';

export interface NewResult {
  position: number;
  score: EpisodeScore;
  episode: Episode;
  /** The cache entries that it was made from. */
  generations: string[];
}

const COLUMNS = 'evaluation_id AS "evaluationId", position, outcome, answer, observations';
const WANTED =
  'JOIN unnest($1::text[], $2::integer[]) wanted (evaluation_id, position) USING (evaluation_id, position)';

/** Returns the positions that were new. A job that runs twice leaves the first result in place. */
export async function insertResults(
  transaction: EntityManager,
  evaluationId: string,
  results: NewResult[],
): Promise<Set<number>> {
  const inserted = await transaction.query<{ position: number }[]>(
    `INSERT INTO result (evaluation_id, position, outcome, answer, observations, episode, generations)
     SELECT $1, position, outcome, answer, observations, episode, generations::uuid[]
     FROM unnest($2::integer[], $3::text[], $4::text[], $5::json[], $6::json[], $7::text[])
       AS new (position, outcome, answer, observations, episode, generations)
     ON CONFLICT DO NOTHING RETURNING position`,
    [
      evaluationId,
      results.map(({ position }) => position),
      results.map(({ score }) => score.outcome),
      results.map(({ score }) => score.answer && toStorable(score.answer)),
      results.map(({ score }) => JSON.stringify(score.observations)),
      results.map(({ episode }) => JSON.stringify(episode)),
      results.map(({ generations }) => `{${generations.join()}}`),
    ],
  );
  return new Set(inserted.map(({ position }) => position));
}

export function resultsAfter(
  database: Queryable,
  evaluationId: string,
  after: number,
  count: number,
  outcome: Outcome | null = null,
): Promise<Result[]> {
  const sql = `SELECT ${COLUMNS} FROM result WHERE evaluation_id = $1 AND position > $2 AND ($4::text IS NULL OR outcome = $4)
               ORDER BY position LIMIT $3`;
  return selectAs(database, Result, sql, [evaluationId, after, count, outcome]);
}

export function allResults(database: Queryable, evaluationId: string): AsyncGenerator<Result[]> {
  return inBatches((after) => resultsAfter(database, evaluationId, after, 5000));
}

export const uncheckedResult = childLoader<Result>(
  ({ evaluationId }) => evaluationId,
  (database, keys) => selectAs(database, Result, `SELECT ${COLUMNS} FROM result ${WANTED}`, keys),
);

export const uncheckedEpisode = childLoader<{ evaluationId: string; position: number; episode: Episode }>(
  ({ evaluationId }) => evaluationId,
  (database, keys) =>
    database.query(`SELECT evaluation_id AS "evaluationId", position, episode FROM result ${WANTED}`, keys),
);

/** A result is seen by whoever sees its evaluation. */
export async function resultById(context: Context, id: string): Promise<Result | null> {
  const child = parseChildId(id);
  return (
    child &&
    (await visibleEvaluation(context, child.parentId)) &&
    uncheckedResult(context, [child.parentId, child.position])
  );
}
