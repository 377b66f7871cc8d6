import { Int, ObjectType } from 'type-graphql';
import { defineEnum, NonNull } from './graphql/decorators.ts';

export const RunStatus = defineEnum('RunStatus', 'Where a piece of long work stands.', {
  QUEUED: 'Waiting for a worker, or for its model to be made ready.',
  RUNNING: 'Under way.',
  PAUSED: 'Waiting for a person (a bad key, a spent quota, a dead endpoint). All finished work is kept.',
  SUCCEEDED: 'Complete.',
  FAILED: 'Stopped by a fault of the service. All finished work is kept.',
  CANCELLED: 'Stopped on request. All finished work is kept.',
});
export type RunStatus = keyof typeof RunStatus;

const NEXT: Record<RunStatus, RunStatus[]> = {
  QUEUED: ['RUNNING', 'PAUSED', 'FAILED', 'CANCELLED'],
  RUNNING: ['SUCCEEDED', 'PAUSED', 'FAILED', 'CANCELLED'],
  PAUSED: ['QUEUED', 'CANCELLED'],
  FAILED: ['QUEUED'],
  CANCELLED: ['QUEUED'],
  SUCCEEDED: [],
};

export function canBecome(from: RunStatus, to: RunStatus): boolean {
  return NEXT[from].includes(to);
}

export function hasEnded(status: RunStatus): boolean {
  return status === 'SUCCEEDED' || status === 'FAILED' || status === 'CANCELLED';
}

@ObjectType({ description: 'How much of the work is done.' })
export class Progress {
  @NonNull(() => Int, 'Finished and stored.')
  done!: number;

  @NonNull(() => Int, 'All there is to do.')
  total!: number;
}
