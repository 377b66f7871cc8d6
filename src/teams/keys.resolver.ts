import { Args, Ctx, ID, InputType, Mutation, Query, Resolver } from 'type-graphql';
import { invalid, notFound } from '../platform/errors.ts';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst, PageArgs } from '../platform/graphql/connection.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { Input, NonNull } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { requireName } from '../platform/text.ts';
import { ApiKey, issueKey, uncheckedKey } from './api-key.ts';

@InputType({ description: 'Another key for your team.' })
class CreateApiKeyInput {
  @NonNull(() => String, "Whose it is, such as an annotator's name.")
  name!: string;
}

@InputType({ description: 'A key to revoke.' })
class RevokeApiKeyInput {
  @NonNull(() => ID, "One of your team's keys, other than the one that you are using.")
  id!: string;
}

const ApiKeyConnection = defineConnection(ApiKey);
const CreateApiKeyPayload = definePayload('createApiKey', {
  key: [() => ApiKey, 'The new key.'],
  apiKey: [() => String, 'Its secret. It is shown here and never again.'],
});
const RevokeApiKeyPayload = definePayload('revokeApiKey', { key: [() => ApiKey, 'The revoked key.'] });

async function revokeKey(context: TeamContext, id: string): Promise<ApiKey> {
  const key = await uncheckedKey(context, id);
  if (key?.teamId !== context.caller.teamId) throw notFound('id', 'key', id);
  if (id === context.caller.keyId) throw invalid('id', 'This is the key that you are using. Revoke it with another.');
  key.revokedAt ??= new Date();
  return context.database.manager.save(key);
}

@Resolver()
export class KeysResolver {
  @Query(() => ApiKeyConnection, { description: "Your team's keys, newest first." })
  @Access('team')
  apiKeys(@Args(() => PageArgs) page: PageArgs, @Ctx() { database, caller }: TeamContext): Promise<Connection<ApiKey>> {
    return newestFirst(page, database.createQueryBuilder(ApiKey, 'key').where({ teamId: caller.teamId }));
  }

  @Mutation(() => CreateApiKeyPayload, {
    description: 'Makes another key for your team, so that feedback can name its author.',
  })
  @Access('team')
  createApiKey(
    @Input(() => CreateApiKeyInput) { name }: CreateApiKeyInput,
    @Ctx() { database, caller }: TeamContext,
  ): Promise<Payload> {
    return payload(() => issueKey(database.manager, caller.teamId, requireName(name)));
  }

  @Mutation(() => RevokeApiKeyPayload, {
    description: 'Refuses a key from now on. Subscriptions that it has open go on.',
  })
  @Access('team')
  revokeApiKey(
    @Input(() => RevokeApiKeyInput) { id }: RevokeApiKeyInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ key: await revokeKey(context, id) }));
  }
}
