import type { ModelGateway, Pin } from '../../models/model-gateway.ts';
import { profileOf } from '../../models/source.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import type { JobHandler } from '../../platform/queue/job.ts';
import type { Evaluation } from '../evaluation.ts';
import { become, change } from '../status.ts';
import { hasChunks, releaseChunks } from './chunks.ts';
import { enqueueChunk, enqueueFinish, enqueuePreparation, prepareJob } from './kinds.ts';
import { LANES } from './lanes.ts';
import { supervise, type Supervised } from './supervise.ts';

export const MODEL_CHANGED =
  'The model has changed since this evaluation began, and one score must not mix two models. Start a new evaluation.';

const GETTING_READY =
  'The runner is making the model ready. The first time it installs its packages and downloads the weights, ' +
  'which takes minutes.';

export function wouldMixModels({ done, pin }: Evaluation, present: Pin): boolean {
  return done > 0 && pin?.identity !== present.identity;
}

async function prepare(gateway: ModelGateway, { evaluation, model, signals, write }: Supervised): Promise<void> {
  if (model.source.kind === 'HUB')
    await write((transaction, locked) => change(transaction, locked, { reason: GETTING_READY }));
  const pin = await gateway.pin(model, signals.halt);
  await write(async (transaction, locked) => {
    if (wouldMixModels(locked, pin)) throw new NeedsAttention(MODEL_CHANGED);
    const { sendsTemperature, sendsTopP } = profileOf(model.source);
    const { temperature, topP, maxTokens } = evaluation.settings.sampling;
    const sampling = { temperature: sendsTemperature ? temperature : null, topP: sendsTopP ? topP : null, maxTokens };
    await become(transaction, locked, 'RUNNING', { pin, sampling });
    if (!(await hasChunks(transaction, locked.id))) return enqueueFinish(transaction, locked.id);
    await releaseChunks(transaction, locked.id);
    for (let lane = 0; lane < LANES; lane++) await enqueueChunk(transaction, locked.id, model, lane);
  });
}

/** Pins the model, and sets the lanes going. */
export function prepareHandler(platform: Platform, gateway: ModelGateway): JobHandler {
  return prepareJob.handledBy(({ evaluationId }, job) =>
    supervise(platform, job, {
      evaluationId,
      status: 'QUEUED',
      run: (supervised) => prepare(gateway, supervised),
      again: (transaction) => enqueuePreparation(transaction, evaluationId),
    }),
  );
}
