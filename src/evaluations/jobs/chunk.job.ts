import { JUDGE_VERSION } from '../../../evaluators/pass-judge.ts';
import { scorerVersion } from '../../../evaluators/score-episode.ts';
import { strategies } from '../../../evaluators/strategies/registry.ts';
import { Dataset } from '../../datasets/dataset.ts';
import { examplesAt } from '../../datasets/example-store.ts';
import { plainSampling, type Sampling } from '../../models/chat/request.ts';
import type { CallableModel } from '../../models/model.ts';
import type { ModelGateway, Pin } from '../../models/model-gateway.ts';
import { profileOf } from '../../models/source.ts';
import { quote } from '../../platform/errors.ts';
import { NeedsAttention, Postponed } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import type { Job, JobHandler } from '../../platform/queue/job.ts';
import { isOutdated, type Toolbox } from '../../tools/toolbox.ts';
import type { LiveEvaluation } from '../evaluation.ts';
import { GenerationCache } from '../generation-cache.ts';
import { assistantsOf, requireUnchanged } from './cast.ts';
import { claimChunk, closeChunk, hasChunks } from './chunks.ts';
import { chunkJob, enqueueChunk, enqueueFinish } from './kinds.ts';
import { laneShare } from './lanes.ts';
import { Recorder } from './recorder.ts';
import { type Run, runExample, type Speaker } from './run-example.ts';
import { supervise, type Supervised } from './supervise.ts';

/** Runs one chunk in one lane, and enqueues what follows. */
export function chunkHandler(platform: Platform, gateway: ModelGateway, toolbox: Toolbox): JobHandler {
  const { database, sealer } = platform;
  const cache = new GenerationCache(database);

  function toolSecretsOf({ id, sealedSecrets }: LiveEvaluation): Record<string, string> {
    const json = sealedSecrets ? sealer.open(sealedSecrets, id) : '{}';
    if (json) return JSON.parse(json) as Record<string, string>;
    throw new NeedsAttention("The tools' keys were stored under another ERRATA_SECRET. Start a new evaluation.");
  }

  async function openRun(job: Job, { evaluation, model, signals, halt }: Supervised): Promise<[Run, CallableModel[]]> {
    const { settings } = evaluation;
    const pin = evaluation.pin!;
    const answerType = (await database.manager.findOneByOrFail(Dataset, { id: evaluation.datasetId })).answerType!;
    if (
      strategies[settings.strategy].version !== settings.strategyVersion ||
      (pin.judgeVersion ?? JUDGE_VERSION) !== JUDGE_VERSION ||
      settings.tools?.some(isOutdated)
    ) {
      throw new NeedsAttention(
        'An upgrade has changed its strategy, tools or judge, and one score must not mix two. Start a new evaluation.',
      );
    }
    if (evaluation.scorerVersion > scorerVersion(answerType)) {
      throw new NeedsAttention(
        'It was started by a newer release than this worker runs. Resume it once all are upgraded.',
      );
    }

    function speaker(speaking: CallableModel, pinned: Pin, sampling: Sampling): Speaker {
      requireUnchanged(speaking, pinned);
      const complete = gateway.connect(speaking, pinned, signals);
      return {
        modelId: speaking.id,
        identity: pinned.identity,
        profile: profileOf(speaking.source),
        sampling,
        complete,
      };
    }
    const assistants = await assistantsOf(database, evaluation);
    const speakers: Run['speakers'] = { model: speaker(model, pin, settings.sampling) };
    for (const [part, other] of assistants)
      speakers[part] = speaker(other, pin.assistants![part]!, plainSampling(profileOf(other.source)));
    const toolsFor = settings.tools
      ? toolbox.open(settings.tools, pin.tools!, toolSecretsOf(evaluation), signals)
      : () => [];
    const recorder = new Recorder(database, job, evaluation, halt);
    return [
      { evaluation, answerType, speakers, toolsFor, cache, recorder },
      [model, ...assistants.map(([, other]) => other)],
    ];
  }

  async function runExamples(run: Run, { signals, halt }: Supervised, positions: number[]): Promise<void> {
    const examples = await examplesAt(database, run.evaluation.datasetId, positions);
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
    await run.recorder.close();
    signals.halt.throwIfAborted();
  }

  async function runChunk(job: Job, supervised: Supervised, lane: number): Promise<void> {
    const {
      evaluation: { id },
      model,
      write,
    } = supervised;
    const chunk = await write((transaction) => claimChunk(transaction, id, lane));
    if (!chunk) return;
    const [run, models] = await openRun(job, supervised);
    const shares = new Map(models.map((each) => [each.id, [each, laneShare(each, lane)] as const]));
    await gateway.withSlots([...shares.values()], async () => {
      await runExamples(run, supervised, chunk.positions);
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
