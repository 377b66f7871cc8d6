import type { EntityManager } from 'typeorm';
import type { Model } from '../../models/model.ts';
import { LANES } from './lanes.ts';

/** A run of examples that is still to do. Its row goes when all of them have a result. */
export interface Chunk {
  number: number;
  /** Those without a result so far. */
  positions: number[];
}

const IN_CHUNK = 'evaluation_id = $1 AND position BETWEEN positions[1] AND positions[cardinality(positions)]';

/** Long enough that the turn of a job costs little, and short enough that a small evaluation fills every lane. */
function chunkSize(total: number, model: Model): number {
  // A runner works through a whole batch at once, and slowly.
  const rounds = model.source.kind === 'HUB' ? 1 : 4;
  return Math.min(Math.ceil(total / LANES), Math.max(64, rounds * model.maxConcurrency));
}

export async function createChunks(
  transaction: EntityManager,
  evaluationId: string,
  positions: Int32Array,
  model: Model,
): Promise<void> {
  await transaction.query(
    `INSERT INTO evaluation_chunk (evaluation_id, number, positions)
     SELECT $1, (rank - 1) / $3, array_agg(position ORDER BY rank)
     FROM unnest($2::integer[]) WITH ORDINALITY selected (position, rank) GROUP BY 2`,
    [evaluationId, `{${positions.join()}}`, chunkSize(positions.length, model)],
  );
}

/** The chunk that the lane was working on, or else the first that no lane has. */
export async function claimChunk(
  transaction: EntityManager,
  evaluationId: string,
  lane: number,
): Promise<Chunk | undefined> {
  const [chunk] = await transaction.query<Chunk[]>(
    `WITH claimed AS (
       UPDATE evaluation_chunk SET lane = $2
       WHERE evaluation_id = $1
         AND number = (
           SELECT number FROM evaluation_chunk WHERE evaluation_id = $1 AND coalesce(lane, $2) = $2
           ORDER BY passes, number LIMIT 1
         )
       RETURNING number, positions
     )
     SELECT number, ARRAY(
       SELECT unnest(positions)
       EXCEPT SELECT position FROM result WHERE ${IN_CHUNK}
       ORDER BY 1
     ) AS positions FROM claimed`,
    [evaluationId, lane],
  );
  return chunk;
}

/** Removes the chunk if it is done. If some of its examples were postponed, it goes behind all others. */
export async function closeChunk(transaction: EntityManager, evaluationId: string, { number }: Chunk): Promise<void> {
  await transaction.query(
    `WITH done AS (
       DELETE FROM evaluation_chunk WHERE evaluation_id = $1 AND number = $2
         AND cardinality(positions) = (SELECT count(*) FROM result WHERE ${IN_CHUNK})
       RETURNING number
     )
     UPDATE evaluation_chunk SET lane = NULL, passes = passes + 1
     WHERE evaluation_id = $1 AND number = $2 AND NOT EXISTS (SELECT FROM done)`,
    [evaluationId, number],
  );
}

export async function hasChunks(transaction: EntityManager, evaluationId: string): Promise<boolean> {
  const found = await transaction.query<unknown[]>('SELECT FROM evaluation_chunk WHERE evaluation_id = $1 LIMIT 1', [
    evaluationId,
  ]);
  return found.length > 0;
}

export async function releaseChunks(transaction: EntityManager, evaluationId: string): Promise<void> {
  await transaction.query('UPDATE evaluation_chunk SET lane = NULL WHERE evaluation_id = $1 AND lane IS NOT NULL', [
    evaluationId,
  ]);
}
