import { IsNull } from 'typeorm';
import { keptSecret } from '../platform/data-folder.ts';
import { unauthenticated } from '../platform/graphql/access.ts';
import type { Caller, CreateContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import type { Platform } from '../platform/platform.ts';
import { ApiKey, hashKey, makeKey } from './api-key.ts';
import { Team, TEAM_PREFIX } from './team.ts';

/** The operator's key is not stored in the database, so changing the setting revokes the old one. */
export async function contextFactory(platform: Platform): Promise<CreateContext> {
  const { config, database } = platform;
  const operatorHash = hashKey(config.adminKey ?? keptSecret(config.dataDir, 'admin-key', makeKey));
  const teams = database.getRepository(Team);
  const values = { id: newId(TEAM_PREFIX), name: 'operator', isOperator: true };
  await teams.createQueryBuilder().insert().values(values).orIgnore().execute();
  const operator: Caller = {
    teamId: (await teams.findOneByOrFail({ isOperator: true })).id,
    isOperator: true,
    keyId: 'operator',
  };

  async function authenticate(authorization: string): Promise<Caller> {
    const hash = hashKey(authorization.trim().replace(/^bearer\s+/i, ''));
    if (hash === operatorHash) return operator;
    const key = await database.getRepository(ApiKey).findOneBy({ hash, revokedAt: IsNull() });
    if (!key) throw unauthenticated('The key is not known here. Check it, or send none to read what is public.');
    return { teamId: key.teamId, isOperator: false, keyId: key.id };
  }

  return async (authorization) => ({
    ...platform,
    caller: authorization ? await authenticate(authorization) : null,
    loaders: new Map(),
  });
}
