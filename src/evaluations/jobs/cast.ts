import type { Assistant } from '../../../evaluators/conversation.ts';
import { type CallableModel, Model } from '../../models/model.ts';
import { endpointPin, type Pin } from '../../models/model-gateway.ts';
import type { Queryable } from '../../platform/database/database.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { LiveEvaluation } from '../evaluation.ts';

export const MODEL_CHANGED =
  'A model or tool has changed since this evaluation began, and one score must not mix the two. Start a new evaluation.';

/** The other models that take part in an evaluation. */
export async function assistantsOf(
  database: Queryable,
  { settings }: LiveEvaluation,
): Promise<[Assistant, CallableModel][]> {
  return Promise.all(
    Object.entries(settings.assistants ?? {}).map(async ([part, id]) => {
      const model = await database.getRepository(Model).findOneByOrFail({ id });
      if (model.deletedAt)
        throw new NeedsAttention(`Its ${part} model was deleted. Start a new evaluation with another.`);
      return [part as Assistant, model as CallableModel];
    }),
  );
}

/** A runner checks the weights itself, with each call. */
export function requireUnchanged(model: CallableModel, pin: Pin): void {
  if (model.source.kind === 'ENDPOINT' && endpointPin(model).identity !== pin.identity)
    throw new NeedsAttention(MODEL_CHANGED);
}
