import { scorerVersion } from '../../../evaluators/score-episode.ts';
import { Dataset } from '../../datasets/dataset.ts';
import type { Platform } from '../../platform/platform.ts';
import type { JobHandler } from '../../platform/queue/job.ts';
import { rescoreResults } from '../rescoring/rescore.ts';
import { become } from '../status.ts';
import { summarizeResults } from '../summarize.ts';
import { enqueueFinish, finishJob } from './kinds.ts';
import { supervise } from './supervise.ts';

/** Stores the metrics of an evaluation that has all of its results. */
export function finishHandler(platform: Platform): JobHandler {
  return finishJob.handledBy(({ evaluationId }, job) =>
    supervise(platform, job, {
      evaluationId,
      status: 'RUNNING',
      async run({ write }) {
        const succeeded = await write(async (transaction, locked) => {
          // The service may have been upgraded while the evaluation ran or was paused.
          const { answerType } = await transaction.findOneByOrFail(Dataset, { id: locked.datasetId });
          if (locked.scorerVersion < scorerVersion(answerType!)) await rescoreResults(transaction, locked);
          return become(transaction, locked, 'SUCCEEDED', {
            ...(await summarizeResults(transaction, locked)),
            sealedSecrets: null,
          });
        });
        if (succeeded) platform.logger.info({ evaluationId }, 'An evaluation succeeded');
      },
      again: (transaction) => enqueueFinish(transaction, evaluationId),
    }),
  );
}
