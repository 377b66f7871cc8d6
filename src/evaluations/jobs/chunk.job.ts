import { strategies } from '../../../evaluators/strategies/registry.ts';
import { Dataset } from '../../datasets/dataset.ts';
import { examplesAt } from '../../datasets/example-store.ts';
import { endpointPin, type ModelGateway } from '../../models/model-gateway.ts';
import { profileOf } from '../../models/source.ts';
import { quote } from '../../platform/errors.ts';
import { NeedsAttention, Postponed } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import type { Job, JobHandler } from '../../platform/queue/job.ts';
import { GenerationCache } from '../generation-cache.ts';
import { claimChunk, closeChunk, hasChunks } from './chunks.ts';
import { chunkJob, enqueueChunk, enqueueFinish } from './kinds.ts';
import { laneShare } from './lanes.ts';
import { MODEL_CHANGED } from './prepare.job.ts';
import { Recorder } from './recorder.ts';
import { type Run, runExample } from './run-example.ts';
import { supervise, type Supervised } from './supervise.ts';

/** Runs one chunk in one lane, and enqueues what follows. */
export function chunkHandler(platform: Platform, gateway: ModelGateway): JobHandler {
  const { database } = platform;
  const cache = new GenerationCache(database);

  async function runExamples(
    job: Job,
    { evaluation, model, signals, halt }: Supervised,
    positions: number[],
  ): Promise<void> {
    const [{ answerType }, examples] = await Promise.all([
      database.manager.findOneByOrFail(Dataset, { id: evaluation.datasetId }),
      examplesAt(database, evaluation.datasetId, positions),
    ]);
    const complete = gateway.connect(model, evaluation.pin!, signals);
    const recorder = new Recorder(database, job, evaluation, halt);
    const run: Run = { evaluation, answerType, profile: profileOf(model.source), complete, cache, recorder };
    // All start at once, so that one query looks them up in the cache; the model's slots pace the calls.
    await Promise.all(
      examples.map((example) =>
        runExample(run, example).catch((error: unknown) => {
          if (error instanceof NeedsAttention)
            halt(new NeedsAttention(`At the example ${quote(example.key)}: ${error.message}`));
          else if (!(error instanceof Postponed)) halt(error);
        }),
      ),
    );
    await recorder.close();
    signals.halt.throwIfAborted();
  }

  async function runChunk(job: Job, supervised: Supervised, lane: number): Promise<void> {
    const { evaluation, model, write } = supervised;
    const { id } = evaluation;
    if (model.source.kind === 'ENDPOINT' && endpointPin(model).identity !== evaluation.pin!.identity) {
      throw new NeedsAttention(MODEL_CHANGED);
    }
    if (strategies[evaluation.settings.strategy].version !== evaluation.settings.strategyVersion) {
      throw new NeedsAttention(
        'An upgrade has changed its strategy, and one score must not mix two. Start a new evaluation.',
      );
    }
    const chunk = await write((transaction) => claimChunk(transaction, id, lane));
    if (!chunk) return;
    await gateway.withSlots(model, laneShare(model, lane), async () => {
      await runExamples(job, supervised, chunk.positions);
      await write(async (transaction) => {
        await closeChunk(transaction, id, chunk);
        await ((await hasChunks(transaction, id))
          ? enqueueChunk(transaction, id, model, lane)
          : enqueueFinish(transaction, id));
      });
    });
  }

  return chunkJob.handledBy(({ evaluationId, lane }, job) =>
    supervise(platform, job, {
      evaluationId,
      status: 'RUNNING',
      run: (supervised) => runChunk(job, supervised, lane),
      again: (transaction, model) => enqueueChunk(transaction, evaluationId, model, lane),
    }),
  );
}
