import { hash, randomBytes } from 'node:crypto';
import { GraphQLISODateTime, ID, ObjectType } from 'type-graphql';
import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { newId } from '../platform/ids.ts';

@Entity('api_key')
@ObjectType({ description: "One of a team's keys. Each has all of the team's rights." })
export class ApiKey {
  @PrimaryColumn('text')
  @NonNull(() => ID, 'Its id, which is no secret.')
  id!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  @NonNull(() => String, 'Whose it is, or what for.')
  name!: string;

  /** Only this is kept. A key is 256 random bits, so a fast hash is enough. */
  @Column('text')
  hash!: string;

  @Column('timestamptz', { nullable: true })
  @Nullable(() => GraphQLISODateTime, 'When it was revoked.')
  revokedAt!: Date | null;
}

export const uncheckedKey = entityLoader(ApiKey);

export function makeKey(): string {
  return `errata_${randomBytes(32).toString('base64url')}`;
}

export function hashKey(key: string): string {
  return hash('sha256', key);
}

/** `apiKey` is the secret, which cannot be had again. */
export async function issueKey(
  database: EntityManager,
  teamId: string,
  name: string,
): Promise<{ key: ApiKey; apiKey: string }> {
  const apiKey = makeKey();
  const key = database.create(ApiKey, { id: newId('key'), teamId, name, hash: hashKey(apiKey), revokedAt: null });
  await database.insert(ApiKey, key);
  return { key, apiKey };
}
