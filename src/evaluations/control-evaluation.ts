import { modelScope } from '../models/model.ts';
import { endpointPin } from '../models/model-gateway.ts';
import { UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { requireOwnEvaluation } from './evaluation-scope.ts';
import type { Evaluation } from './evaluation.ts';
import { MODEL_CHANGED } from './jobs/cast.ts';
import { enqueuePreparation } from './jobs/kinds.ts';
import { become, lockEvaluation } from './status.ts';

function wrongStatus(message: string): UserError {
  return new UserError('WRONG_STATUS', message, ['input', 'id']);
}

// These two check no rights.

export function cancelById(context: TeamContext, id: string): Promise<Evaluation> {
  context.loaders.clear();
  return context.database.transaction(async (transaction) => {
    const evaluation = await lockEvaluation(transaction, id);
    if (evaluation.status === 'CANCELLED' || (await become(transaction, evaluation, 'CANCELLED'))) return evaluation;
    throw wrongStatus(`The evaluation has ${evaluation.status.toLowerCase()} already, so there is nothing to cancel.`);
  });
}

export async function resumeById(
  context: TeamContext,
  { id, modelId }: Evaluation,
  { onlyIfPaused = false } = {},
): Promise<Evaluation> {
  const model = await modelScope.visible(context, modelId);
  context.loaders.clear();
  return context.database.transaction(async (transaction) => {
    const evaluation = await lockEvaluation(transaction, id);
    if (evaluation.status === 'QUEUED' || evaluation.status === 'RUNNING') return evaluation;
    if (evaluation.status === 'SUCCEEDED')
      throw wrongStatus('The evaluation has succeeded, so there is nothing to resume.');
    if (onlyIfPaused && evaluation.status !== 'PAUSED')
      throw wrongStatus(`It has been ${evaluation.status.toLowerCase()} for good. Submit again.`);
    if (!model) throw wrongStatus('Its model was deleted. Register it again and start a new evaluation.');
    if (
      model.source.kind === 'ENDPOINT' &&
      evaluation.done > 0 &&
      evaluation.pin?.identity !== endpointPin(model).identity
    )
      throw wrongStatus(MODEL_CHANGED);
    await become(transaction, evaluation, 'QUEUED', { resumptions: evaluation.resumptions + 1 });
    await enqueuePreparation(transaction, id);
    return evaluation;
  });
}

export async function cancelEvaluation(context: TeamContext, id: string): Promise<Evaluation> {
  return cancelById(context, (await requireOwnEvaluation(context, 'id', id)).id);
}

export async function resumeEvaluation(context: TeamContext, id: string): Promise<Evaluation> {
  return resumeById(context, await requireOwnEvaluation(context, 'id', id));
}
