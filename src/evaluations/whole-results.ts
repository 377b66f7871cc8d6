import type { Episode } from '../../evaluators/conversation.ts';
import { examplesAt } from '../datasets/example-store.ts';
import type { Example } from '../datasets/example.ts';
import type { Queryable } from '../platform/database/database.ts';
import { inBatches } from '../platform/database/rows.ts';
import type { Evaluation } from './evaluation.ts';
import type { Result } from './result.ts';

/** Transcripts can be long. */
const BATCH_RESULTS = 250;

export interface WholeResult extends Pick<Result, 'position' | 'outcome' | 'answer' | 'observations' | 'tallies'> {
  episode: Episode;
  example: Example;
}

/** Every result with its episode and its example, in order and in flat memory. */
export function wholeResults(database: Queryable, { id, datasetId }: Evaluation): AsyncGenerator<WholeResult[]> {
  return inBatches(async (after) => {
    const results = await database.query<Omit<WholeResult, 'example'>[]>(
      `SELECT position, outcome, answer, observations, tallies, episode FROM result
       WHERE evaluation_id = $1 AND position > $2 ORDER BY position LIMIT ${BATCH_RESULTS}`,
      [id, after],
    );
    const examples = await examplesAt(
      database,
      datasetId,
      results.map(({ position }) => position),
    );
    return results.map((result, index) => ({ ...result, example: examples[index]! }));
  });
}
