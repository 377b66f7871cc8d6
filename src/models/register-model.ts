import { isUniqueViolation } from '../platform/database/database.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { requireHeaderSecret } from '../platform/network/server-url.ts';
import { requireName, requireText } from '../platform/text.ts';
import { nameTaken } from '../teams/named.ts';
import { DEFAULT_ENDPOINT_CONCURRENCY, requireConcurrency, toEndpointSource } from './endpoint-source.ts';
import { HUB_CONCURRENCY, toHubSource } from './hub-source.ts';
import { Model, MODEL_PREFIX, modelScope } from './model.ts';
import type { ModelSourceInput, RegisterModelInput } from './models.inputs.ts';

type Resolved = Pick<Model, 'source' | 'maxConcurrency'> & { secret: string | null };

async function resolveSource(context: TeamContext, { endpoint, hub, external }: ModelSourceInput): Promise<Resolved> {
  if (external) {
    const description = requireText('source.external.description', external.description ?? '', 10_000) || null;
    return { secret: null, maxConcurrency: 0, source: { kind: 'EXTERNAL', description } };
  }
  if (endpoint) {
    return {
      secret: requireHeaderSecret('source.endpoint.apiKey', endpoint.apiKey),
      maxConcurrency: requireConcurrency('source.endpoint', endpoint.maxConcurrency ?? DEFAULT_ENDPOINT_CONCURRENCY),
      source: await toEndpointSource(context.caller, 'source.endpoint', endpoint),
    };
  }
  const secret = requireHeaderSecret('source.hub.token', hub!.token);
  return { secret, maxConcurrency: HUB_CONCURRENCY, source: await toHubSource(context, hub!, secret) };
}

export async function registerModel(context: TeamContext, input: RegisterModelInput): Promise<Model> {
  const models = context.database.getRepository(Model);
  const id = newId(MODEL_PREFIX);
  const name = requireName(input.name);
  const { secret, ...resolved } = await resolveSource(context, input.source);
  const sealedSecret = secret ? context.sealer.seal(secret, id) : null;
  try {
    await models.insert({
      id,
      teamId: context.caller.teamId,
      name,
      visibility: input.visibility,
      revision: 1,
      sealedSecret,
      ...resolved,
    });
  } catch (error) {
    throw isUniqueViolation(error) ? nameTaken('model', name) : error;
  }
  return models.findOneByOrFail({ id });
}

/** The team's model of this name, registered as an external one if there is none. */
export async function externalModel(context: TeamContext, name: string): Promise<Model> {
  const find = (): Promise<Model | null> => modelScope.byName(context, name).getOne();
  return (
    (await find()) ??
    registerModel(context, { name, source: { external: {} }, visibility: 'PRIVATE' }).catch(async (error: unknown) => {
      // Another request may just have registered it.
      return (await find()) ?? Promise.reject(error);
    })
  );
}
