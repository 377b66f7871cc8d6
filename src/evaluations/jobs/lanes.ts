import type { Model } from '../../models/model.ts';

// A model's concurrency is divided among a few lanes, each a queue that runs one job at a time across all workers.
// Holding a lane's job is thus a lease, kept in the database, on that lane's share of the calls.

export const LANES = 4;

/** With fewer calls than lanes, some lanes share a queue. */
function queueCount({ maxConcurrency }: Model): number {
  return Math.min(maxConcurrency, LANES);
}

export function laneQueue(model: Model, lane: number): string {
  return `${model.id}:${lane % queueCount(model)}`;
}

export function laneShare(model: Model, lane: number): number {
  return Math.ceil((model.maxConcurrency - (lane % queueCount(model))) / queueCount(model));
}
