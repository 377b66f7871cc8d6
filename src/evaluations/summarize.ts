import type { EntityManager } from 'typeorm';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import { Totals } from '../../evaluators/metrics/totals.ts';
import type { Evaluation } from './evaluation.ts';
import { countOutcomes } from './metric.ts';
import { noticesFor } from './notices.ts';
import { allResults } from './result-store.ts';
import { OUTCOMES, storeVectors } from './vectors.ts';

/** Reads all results once, stores their vectors, and returns what to keep on the evaluation. */
export async function summarizeResults(
  transaction: EntityManager,
  evaluation: Evaluation,
): Promise<Partial<Evaluation>> {
  const { id, total } = evaluation;
  const totals = new Totals(total);
  const positions = new Int32Array(total);
  const endings = new Uint8Array(total);
  const counts = new Map<Outcome, number>();
  for await (const results of allResults(transaction, id)) {
    for (const result of results) {
      counts.set(result.outcome, (counts.get(result.outcome) ?? 0) + 1);
      positions[totals.count] = result.position;
      endings[totals.count] = OUTCOMES.indexOf(result.outcome);
      totals.add(result);
    }
  }
  if (totals.count !== total) throw new Error(`${id} has ${totals.count} results for ${total} examples`);

  const metrics = totals.metrics();
  await storeVectors(
    transaction,
    id,
    { positions, outcomes: endings },
    new Map(metrics.map(({ name }) => [name, totals.observations.get(name)!])),
  );
  const outcomes = countOutcomes([...counts].map(([outcome, count]) => ({ outcome, count })));
  return {
    metrics,
    tallies: totals.tallies,
    outcomes,
    notices: await noticesFor(transaction, evaluation, outcomes, totals.tallies),
  };
}
