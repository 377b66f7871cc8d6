import { gunzipSync, gzipSync } from 'node:zlib';
import type { EntityManager } from 'typeorm';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import type { Observations } from '../../evaluators/statistics/observations.ts';
import { loader } from '../platform/graphql/loader.ts';
import { indexInSorted } from '../platform/sorted.ts';

/** One metric's observations over a whole evaluation, so that tests and leaderboards never read results. */
export interface Vector extends Observations {
  /** Ascending. */
  positions: Int32Array;
}

const BYTES_PER_EXAMPLE = 8 + 8 + 4 + 1;

function viewOf(buffer: ArrayBuffer): Vector {
  const length = buffer.byteLength / BYTES_PER_EXAMPLE;
  return {
    numerators: new Float64Array(buffer, 0, length),
    denominators: new Float64Array(buffer, 8 * length, length),
    positions: new Int32Array(buffer, 16 * length, length),
    classes: new Uint8Array(buffer, 20 * length, length),
  };
}

export function emptyVector(length: number): Vector {
  return viewOf(new ArrayBuffer(length * BYTES_PER_EXAMPLE));
}

/** Where these positions stand in the vector, less those that it does not cover. */
export function slotsOf(vector: Vector, positions: ArrayLike<number>): number[] {
  return Array.from(positions, (position) => indexInSorted(vector.positions, position)).filter((slot) => slot >= 0);
}

/** The stored format: gzip of the four little-endian arrays of `viewOf`, each position as a step from the last. */
function encode({ numerators, denominators, positions, classes }: Vector): Buffer {
  const steps = positions.map((position, index) => position - (positions[index - 1] ?? 0));
  const arrays = [numerators, denominators, steps, classes];
  return gzipSync(
    Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength))),
  );
}

function decode(stored: Buffer): Vector {
  const vector = viewOf(new Uint8Array(gunzipSync(stored, { chunkSize: 2 ** 18 })).buffer);
  const { positions } = vector;
  for (let index = 1; index < positions.length; index++) positions[index]! += positions[index - 1]!;
  return vector;
}

export async function storeVectors(
  transaction: EntityManager,
  evaluationId: string,
  vectors: Map<MetricName, Vector>,
): Promise<void> {
  await transaction.query('DELETE FROM evaluation_vector WHERE evaluation_id = $1', [evaluationId]);
  for (const [metric, vector] of vectors) {
    await transaction.query('INSERT INTO evaluation_vector VALUES ($1, $2, $3)', [
      evaluationId,
      metric,
      encode(vector),
    ]);
  }
}

/** For an evaluation that the caller is known to see. Null until it has succeeded, and for a metric that it lacks. */
export const uncheckedVector = loader<[evaluationId: string, metric: MetricName], Vector | null>(
  async ({ database }, keys) => {
    const rows = await database.query<{ data: Buffer | null }[]>(
      `SELECT data FROM unnest($1::text[], $2::text[]) WITH ORDINALITY wanted (evaluation_id, metric, rank)
     LEFT JOIN evaluation_vector USING (evaluation_id, metric) ORDER BY rank`,
      [keys.map((key) => key[0]), keys.map((key) => key[1])],
    );
    return rows.map(({ data }) => data && decode(data));
  },
);
