import { type Episode, isFinishing, type Turn } from '../conversation.ts';
import { type Metric, SHARE } from './metric.ts';

export function turnsOf({ messages }: Episode): Turn[] {
  return messages.flatMap(({ turn }) => turn ?? []);
}

export const actionErrorRate: Metric = {
  meaning:
    'Faulty actions as a share of attempted tool calls, pooled over episodes. Every model turn but a well-formed finish is an attempt.',
  higherIsBetter: false,
  estimand: SHARE,
  observe({ episode }) {
    if (!episode.isAgent) return null;
    const attempts = turnsOf(episode).filter((turn) => !isFinishing(turn));
    return [attempts.filter(({ fault }) => fault).length, attempts.length];
  },
};

export const averageTurns: Metric = {
  meaning: 'Model turns in an episode, the finishing one included. Episodes that the endpoint rejected do not count.',
  higherIsBetter: false,
  estimand: { ...SHARE, isShare: false },
  observe: ({ episode }) =>
    !episode.isAgent ? null : episode.ending === 'rejected' ? [0, 0] : [turnsOf(episode).length, 1],
};
