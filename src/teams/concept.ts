import type { Concept } from '../platform/concept.ts';
import { ApiKey } from './api-key.ts';
import { KeysResolver } from './keys.resolver.ts';
import { Team, TEAM_PREFIX, visibleTeam } from './team.ts';
import { TeamsResolver } from './teams.resolver.ts';

export const teams: Concept = {
  entities: [Team, ApiKey],
  resolvers: [TeamsResolver, KeysResolver],
  nodes: { [TEAM_PREFIX]: visibleTeam },
};
