import { isDeepStrictEqual } from 'node:util';
import { isUniqueViolation } from '../platform/database/database.ts';
import { invalid } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { requireHeaderSecret } from '../platform/network/server-url.ts';
import { requireName } from '../platform/text.ts';
import { announceChange, nameTaken } from '../teams/named.ts';
import { requireConcurrency, toEndpointSource, withoutNulls } from './endpoint-source.ts';
import { Model, modelScope } from './model.ts';
import type { EndpointChangeInput, UpdateModelInput } from './models.inputs.ts';

function replaceSecret({ sealer }: TeamContext, model: Model, field: string, given: string): void {
  const secret = requireHeaderSecret(field, given);
  model.sealedSecret = secret ? sealer.seal(secret, model.id) : null;
}

async function changeEndpoint(context: TeamContext, model: Model, change: EndpointChangeInput): Promise<void> {
  const before = model.source;
  if (before.kind !== 'ENDPOINT') throw invalid('endpoint', `${model.name} is no endpoint. Register another model.`);
  const modelName = change.modelName ?? before.modelName;
  const source = await toEndpointSource(context.caller, 'endpoint', {
    baseUrl: change.baseUrl ?? before.baseUrl,
    modelName,
    profile: { ...(modelName === before.modelName ? before.profile : {}), ...withoutNulls(change.profile) },
  });

  if (change.apiKey != null) replaceSecret(context, model, 'endpoint.apiKey', change.apiKey);
  else if (model.sealedSecret && new URL(source.baseUrl).origin !== new URL(before.baseUrl).origin) {
    throw invalid('endpoint.apiKey', 'The stored key is not sent to another host. Give apiKey again, or an empty one.');
  }
  if (change.maxConcurrency != null) model.maxConcurrency = requireConcurrency('endpoint', change.maxConcurrency);
  if (change.newRevision ?? !isDeepStrictEqual(source, before)) model.revision++;
  model.source = source;
}

export async function updateModel(context: TeamContext, input: UpdateModelInput): Promise<Model> {
  const { id } = await modelScope.requireOwn(context, 'id', input.id);
  return context.database.transaction(async (transaction) => {
    const model = await transaction.findOneOrFail(Model, { where: { id }, lock: { mode: 'for_no_key_update' } });
    if (input.name != null) model.name = requireName(input.name);
    if (input.visibility) model.visibility = input.visibility;
    if (input.endpoint) await changeEndpoint(context, model, input.endpoint);
    if (input.hubToken != null) {
      if (model.source.kind !== 'HUB') throw invalid('hubToken', `${model.name} is no hub model. Leave hubToken out.`);
      replaceSecret(context, model, 'hubToken', input.hubToken);
    }
    await announceChange(transaction, context);
    return transaction.save(model).catch((error: unknown) => {
      throw isUniqueViolation(error) ? nameTaken('model', model.name) : error;
    });
  });
}

export async function deleteModel(context: TeamContext, modelId: string): Promise<Model> {
  const { id } = await modelScope.requireOwn(context, 'id', modelId);
  await context.database.manager.update(Model, id, { deletedAt: new Date(), sealedSecret: null });
  await announceChange(context.database, context);
  return context.database.manager.findOneByOrFail(Model, { id });
}
