import { JUDGE_VERSION } from '../../../evaluators/pass-judge.ts';
import type { ModelGateway } from '../../models/model-gateway.ts';
import { profileOf } from '../../models/source.ts';
import { digestOfOptions } from '../../platform/digest.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import type { JobHandler } from '../../platform/queue/job.ts';
import { isSearch } from '../../tools/settings.ts';
import type { Toolbox } from '../../tools/toolbox.ts';
import type { EvaluationPin } from '../settings.ts';
import { become, change } from '../status.ts';
import { assistantsOf, MODEL_CHANGED } from './cast.ts';
import { hasChunks, releaseChunks } from './chunks.ts';
import { enqueueChunk, enqueueFinish, enqueuePreparation, prepareJob } from './kinds.ts';
import { LANES } from './lanes.ts';
import { supervise, type Supervised } from './supervise.ts';

const GETTING_READY =
  'Getting its models and tools ready. On first use that takes minutes, to install and download them.';

/** Pins the models and tools, and sets the lanes going. */
export function prepareHandler(platform: Platform, gateway: ModelGateway, toolbox: Toolbox): JobHandler {
  async function prepare({ evaluation, model, signals, write }: Supervised): Promise<void> {
    const { settings } = evaluation;
    const assistants = await assistantsOf(platform.database, evaluation);
    const needsRunner = [model, ...assistants.map(([, other]) => other)].some(({ source }) => source.kind === 'HUB');
    if (needsRunner || settings.tools?.some(isSearch)) {
      await write((transaction, locked) => change(transaction, locked, { reason: GETTING_READY }));
    }
    const pin: EvaluationPin = await gateway.pin(model, signals.halt);
    for (const [part, other] of assistants)
      pin.assistants = { ...pin.assistants, [part]: await gateway.pin(other, signals.halt) };
    const tools = settings.tools && (await toolbox.pin(settings.tools, signals.halt));
    pin.tools = tools?.pin;
    pin.judgeVersion = pin.assistants?.judge && JUDGE_VERSION;

    await write(async (transaction, locked) => {
      if (locked.done > 0 && digestOfOptions(locked.pin) !== digestOfOptions(pin))
        throw new NeedsAttention(MODEL_CHANGED);
      const { sendsTemperature, sendsTopP } = profileOf(model.source);
      const { temperature, topP, maxTokens } = settings.sampling;
      const sampling = { temperature: sendsTemperature ? temperature : null, topP: sendsTopP ? topP : null, maxTokens };
      await become(transaction, locked, 'RUNNING', { pin, sampling, notices: tools?.notices ?? [] });
      if (!(await hasChunks(transaction, locked.id))) return enqueueFinish(transaction, locked.id);
      await releaseChunks(transaction, locked.id);
      for (let lane = 0; lane < LANES; lane++) await enqueueChunk(transaction, locked.id, model, lane);
    });
  }

  return prepareJob.handledBy(({ evaluationId }, job) =>
    supervise(platform, job, {
      evaluationId,
      status: 'QUEUED',
      run: prepare,
      again: (transaction) => enqueuePreparation(transaction, evaluationId),
    }),
  );
}
