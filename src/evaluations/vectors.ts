import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { EntityManager } from 'typeorm';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import type { Observations } from '../../evaluators/statistics/observations.ts';
import type { Queryable } from '../platform/database/database.ts';
import { loader } from '../platform/graphql/loader.ts';
import { indexInSorted } from '../platform/sorted.ts';
import { countOutcomes, type OutcomeCount } from './metric.ts';

/** Part of the stored format. */
export const OUTCOMES: Outcome[] = ['CORRECT', 'INCORRECT', 'NO_ANSWER', 'TRUNCATED', 'REJECTED'];

interface Slots {
  /** Ascending. */
  positions: Int32Array;
  /** Indexes into `OUTCOMES`. */
  outcomes: Uint8Array;
}

/** One metric's observations over a whole evaluation, so that tests and leaderboards never read results. */
export type Vector = Observations & Slots;

const FORMAT = 1;
const BYTES_PER_EXAMPLE = 8 + 8 + 4 + 1 + 1;

/** The stored format: gzip of five little-endian arrays, each position as a step from the last. */
function encode({ numerators, denominators, positions, classes, outcomes }: Vector): Promise<Buffer> {
  const steps = positions.map((position, index) => position - (positions[index - 1] ?? 0));
  const arrays = [numerators, denominators, steps, classes, outcomes];
  return promisify(gzip)(
    Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength))),
  );
}

async function decode(stored: Buffer): Promise<Vector> {
  const { buffer } = new Uint8Array(await promisify(gunzip)(stored, { chunkSize: 2 ** 18 }));
  const length = buffer.byteLength / BYTES_PER_EXAMPLE;
  const positions = new Int32Array(buffer, 16 * length, length);
  for (let index = 1; index < length; index++) positions[index]! += positions[index - 1]!;
  return {
    numerators: new Float64Array(buffer, 0, length),
    denominators: new Float64Array(buffer, 8 * length, length),
    positions,
    classes: new Uint8Array(buffer, 20 * length, length),
    outcomes: new Uint8Array(buffer, 21 * length, length),
  };
}

export async function storeVectors(
  transaction: EntityManager,
  evaluationId: string,
  slots: Slots,
  byMetric: Map<MetricName, Observations>,
): Promise<void> {
  await transaction.query('DELETE FROM evaluation_vector WHERE evaluation_id = $1', [evaluationId]);
  for (const [metric, observations] of byMetric) {
    const data = await encode({ ...observations, ...slots });
    await transaction.query(
      'INSERT INTO evaluation_vector (evaluation_id, metric, format, data) VALUES ($1, $2, $3, $4)',
      [evaluationId, metric, FORMAT, data],
    );
  }
}

type VectorKey = [evaluationId: string, metric: MetricName];

/** Null for an evaluation that has not succeeded, and for a metric that it lacks. */
export async function readVectors(database: Queryable, keys: readonly VectorKey[]): Promise<(Vector | null)[]> {
  const rows = await database.query<{ data: Buffer | null }[]>(
    `SELECT data FROM unnest($1::text[], $2::text[]) WITH ORDINALITY wanted (evaluation_id, metric, rank)
     LEFT JOIN evaluation_vector USING (evaluation_id, metric) ORDER BY rank`,
    [keys.map((key) => key[0]), keys.map((key) => key[1])],
  );
  return Promise.all(rows.map(async ({ data }) => data && decode(data)));
}

export const uncheckedVector = loader<VectorKey, Vector | null>(({ database }, keys) => readVectors(database, keys));

/** Where these positions stand in the vector, less those that it does not cover. */
export function slotsOf(vector: Vector, positions: ArrayLike<number>): number[] {
  return Array.from(positions, (position) => indexInSorted(vector.positions, position)).filter((slot) => slot >= 0);
}

export function outcomesAt({ outcomes }: Vector, slots: number[]): OutcomeCount[] {
  return countOutcomes(slots.map((slot) => ({ outcome: OUTCOMES[outcomes[slot]!]!, count: 1 })));
}
