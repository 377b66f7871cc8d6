import type { EntityManager } from 'typeorm';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import { METRIC_NAMES, type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import { estimate } from '../../evaluators/statistics/estimate.ts';
import type { Sample } from '../../evaluators/statistics/observations.ts';
import type { Evaluation } from './evaluation.ts';
import { countOutcomes, type Metric } from './metric.ts';
import { noticesFor } from './notices.ts';
import { allResults } from './result-store.ts';
import { emptyVector, storeVectors, type Vector } from './vectors.ts';

export type Summary = Pick<Evaluation, 'metrics' | 'outcomes' | 'notices'>;

/** Null where there is no data. */
export function measure(name: MetricName, samples: Sample[]): Metric | null {
  const found = estimate(samples, metrics[name].estimand);
  return found && { name, ...found };
}

/** Reads all results once, stores their vectors, and returns what to keep on the evaluation. */
export async function summarize(transaction: EntityManager, evaluation: Evaluation): Promise<Summary> {
  const vectors = new Map<MetricName, Vector>();
  const counts = new Map<Outcome, number>();
  let slot = 0;
  for await (const results of allResults(transaction, evaluation.id)) {
    for (const { position, outcome, observations } of results) {
      counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
      for (const name of METRIC_NAMES) {
        const observation = observations[name];
        if (!observation) continue;
        const vector = vectors.get(name) ?? vectors.set(name, emptyVector(evaluation.total)).get(name)!;
        vector.positions[slot] = position;
        [vector.numerators[slot], vector.denominators[slot], vector.classes[slot] = 0] = observation;
      }
      slot++;
    }
  }
  if (slot !== evaluation.total)
    throw new Error(`${evaluation.id} has ${slot} results for ${evaluation.total} examples`);

  await storeVectors(transaction, evaluation.id, vectors);
  const outcomes = countOutcomes([...counts].map(([outcome, count]) => ({ outcome, count })));
  return {
    metrics: [...vectors].flatMap(([name, vector]) => measure(name, [{ runs: [vector] }]) ?? []),
    outcomes,
    notices: await noticesFor(transaction, evaluation, outcomes),
  };
}
