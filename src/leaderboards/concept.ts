import type { Concept } from '../platform/concept.ts';
import { LeaderboardsResolver } from './leaderboards.resolver.ts';

export const leaderboards: Concept = { resolvers: [LeaderboardsResolver] };
