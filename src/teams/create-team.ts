import { isUniqueViolation } from '../platform/database/database.ts';
import { newId } from '../platform/ids.ts';
import type { Platform } from '../platform/platform.ts';
import { requireName } from '../platform/text.ts';
import { ApiKey, hashKey, makeKey } from './api-key.ts';
import { nameTaken } from './named.ts';
import { Team, TEAM_PREFIX } from './team.ts';

export async function createTeam({ database }: Platform, name: string): Promise<{ team: Team; apiKey: string }> {
  const team = database.manager.create(Team, { id: newId(TEAM_PREFIX), name: requireName(name), isOperator: false });
  const apiKey = makeKey();
  try {
    await database.transaction(async (transaction) => {
      await transaction.insert(Team, team);
      await transaction.insert(ApiKey, { id: newId('key'), teamId: team.id, hash: hashKey(apiKey) });
    });
  } catch (error) {
    throw isUniqueViolation(error) ? nameTaken('team', name) : error;
  }
  return { team, apiKey };
}
