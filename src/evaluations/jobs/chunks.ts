import type { EntityManager } from 'typeorm';
import type { Model } from '../../models/model.ts';
import { laneCount } from './lanes.ts';

/** A run of examples that is still to do. Its row goes when all of them have a result. */
export interface Chunk {
  number: number;
  /** Those without a result so far. */
  positions: number[];
}

const IN_CHUNK = 'evaluation_id = $1 AND position BETWEEN positions[1] AND positions[cardinality(positions)]';

/** Long enough that the turn of a job costs little, and short enough that a small evaluation fills every lane. */
function chunkSize(total: number, model: Model): number {
  return Math.min(Math.ceil(total / laneCount(model)), Math.max(64, 4 * model.maxConcurrency));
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
         AND number = (SELECT min(number) FROM evaluation_chunk WHERE evaluation_id = $1 AND coalesce(lane, $2) = $2)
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

/** Keeps the chunk if a result is missing, as when its evaluation was cancelled and resumed while it ran. */
export async function removeChunkIfDone(
  transaction: EntityManager,
  evaluationId: string,
  { number }: Chunk,
): Promise<void> {
  await transaction.query(
    `DELETE FROM evaluation_chunk WHERE evaluation_id = $1 AND number = $2
       AND cardinality(positions) = (SELECT count(*) FROM result WHERE ${IN_CHUNK})`,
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
