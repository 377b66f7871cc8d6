import type { EntityManager } from 'typeorm';
import type { Episode } from '../../evaluators/conversation.ts';
import type { EpisodeScore } from '../../evaluators/score-episode.ts';
import type { Queryable } from '../platform/database/database.ts';
import { inBatches, selectAs } from '../platform/database/rows.ts';
import type { Context } from '../platform/graphql/context.ts';
import { childLoader, childrenSql, pageLoader } from '../platform/graphql/loader.ts';
import { parseChildId } from '../platform/ids.ts';
import { visibleEvaluation } from './evaluation-scope.ts';
import { Result } from './result.ts';

export interface NewResult {
  position: number;
  score: EpisodeScore;
  episode: Episode;
  /** The cache entries that it was made from. */
  generations: string[];
}

const COLUMNS = 'evaluation_id AS "evaluationId", position, outcome, answer, observations, tallies';

type Scored = Pick<NewResult, 'position' | 'score'>;

function scoreColumns(results: Scored[]): unknown[] {
  return [
    results.map(({ position }) => position),
    results.map(({ score }) => score.outcome),
    results.map(({ score }) => score.answer),
    results.map(({ score }) => JSON.stringify(score.observations)),
    results.map(({ score }) => score.tallies && JSON.stringify(score.tallies)),
  ];
}

export async function updateScores(transaction: EntityManager, evaluationId: string, results: Scored[]): Promise<void> {
  await transaction.query(
    `UPDATE result SET outcome = new.outcome, answer = new.answer, observations = new.observations, tallies = new.tallies
     FROM unnest($2::integer[], $3::text[], $4::text[], $5::json[], $6::json[]) AS new (position, outcome, answer, observations, tallies)
     WHERE evaluation_id = $1 AND result.position = new.position AND result.position = ANY ($2)`,
    [evaluationId, ...scoreColumns(results)],
  );
}

/** Returns the positions that were new. A job that runs twice leaves the first result in place. */
export async function insertResults(
  transaction: EntityManager,
  evaluationId: string,
  results: NewResult[],
): Promise<Set<number>> {
  const inserted = await transaction.query<{ position: number }[]>(
    `INSERT INTO result (evaluation_id, position, outcome, answer, observations, tallies, episode, generations)
     SELECT $1, position, outcome, answer, observations, tallies, episode, generations::uuid[]
     FROM unnest($2::integer[], $3::text[], $4::text[], $5::json[], $6::json[], $7::json[], $8::text[])
       AS new (position, outcome, answer, observations, tallies, episode, generations)
     ON CONFLICT DO NOTHING RETURNING position`,
    [
      evaluationId,
      ...scoreColumns(results),
      results.map(({ episode }) => JSON.stringify(episode)),
      results.map(({ generations }) => `{${generations.join()}}`),
    ],
  );
  return new Set(inserted.map(({ position }) => position));
}

export const uncheckedResultPage = pageLoader(
  Result,
  `SELECT ${COLUMNS} FROM result
   WHERE evaluation_id = page.parent_id AND position > page.after AND (page.filter IS NULL OR outcome = page.filter)`,
);

export function allResults(database: Queryable, evaluationId: string): AsyncGenerator<Result[]> {
  const sql = `SELECT ${COLUMNS} FROM result WHERE evaluation_id = $1 AND position > $2 ORDER BY position LIMIT 5000`;
  return inBatches((after) => selectAs(database, Result, sql, [evaluationId, after]));
}

export const uncheckedResult = childLoader<Result>(
  ({ evaluationId }) => evaluationId,
  (database, keys) =>
    selectAs(database, Result, childrenSql(`SELECT ${COLUMNS} FROM result WHERE evaluation_id = parent_id`), keys),
);

const loadEpisode = childLoader<{ evaluationId: string; position: number; episode: Episode }>(
  ({ evaluationId }) => evaluationId,
  (database, keys) =>
    database.query(
      childrenSql(
        `SELECT evaluation_id AS "evaluationId", position, episode FROM result WHERE evaluation_id = parent_id`,
      ),
      keys,
    ),
);

/** For a result that the caller sees. */
export async function episodeOf(context: Context, { evaluationId, position }: Result): Promise<Episode> {
  return (await loadEpisode(context, [evaluationId, position]))!.episode;
}

/** A result is seen by whoever sees its evaluation. */
export async function resultById(context: Context, id: string): Promise<Result | null> {
  const child = parseChildId(id);
  return (
    child &&
    (await visibleEvaluation(context, child.parentId)) &&
    uncheckedResult(context, [child.parentId, child.position])
  );
}
