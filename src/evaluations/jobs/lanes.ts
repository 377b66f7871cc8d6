import type { Model } from '../../models/model.ts';

// A model's concurrency is divided among a few lanes, each a queue that runs one job at a time across all workers.
// Holding a lane's job is thus a lease, kept in the database, on that lane's share of the calls.

const MAX_LANES = 4;

export function laneCount({ maxConcurrency }: Model): number {
  return Math.min(maxConcurrency, MAX_LANES);
}

// A lane's number may be out of range after the model's limit was lowered.

export function laneQueue(model: Model, lane: number): string {
  return `${model.id}:${lane % laneCount(model)}`;
}

export function laneShare(model: Model, lane: number): number {
  return Math.ceil((model.maxConcurrency - (lane % laneCount(model))) / laneCount(model));
}
