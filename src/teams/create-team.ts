import type { EntityManager } from 'typeorm';
import { isUniqueViolation } from '../platform/database/database.ts';
import { newId } from '../platform/ids.ts';
import { requireName } from '../platform/text.ts';
import { issueKey } from './api-key.ts';
import { nameTaken } from './named.ts';
import { Team, TEAM_PREFIX } from './team.ts';

export async function createTeam(transaction: EntityManager, name: string): Promise<{ team: Team; apiKey: string }> {
  const team = transaction.create(Team, { id: newId(TEAM_PREFIX), name: requireName(name), isOperator: false });
  await transaction.insert(Team, team).catch((error: unknown) => {
    throw isUniqueViolation(error) ? nameTaken('team', name) : error;
  });
  return { team, apiKey: (await issueKey(transaction, team.id, 'first key')).apiKey };
}
