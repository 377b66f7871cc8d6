import type { Platform } from '../../platform/platform.ts';
import type { JobHandler } from '../../platform/queue/job.ts';
import { become } from '../status.ts';
import { summarize } from '../summarize.ts';
import { enqueueFinish, finishJob } from './kinds.ts';
import { supervise } from './supervise.ts';

/** Stores the metrics of an evaluation that has all of its results. */
export function finishHandler(platform: Platform): JobHandler {
  return finishJob.handledBy(({ evaluationId }, job) =>
    supervise(platform, job, {
      evaluationId,
      status: 'RUNNING',
      async run({ write }) {
        const succeeded = await write(async (transaction, locked) =>
          become(transaction, locked, 'SUCCEEDED', await summarize(transaction, locked)),
        );
        if (succeeded) platform.logger.info({ evaluationId }, 'An evaluation succeeded');
      },
      again: (transaction) => enqueueFinish(transaction, evaluationId),
    }),
  );
}
