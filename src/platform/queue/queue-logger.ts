import { Logger as QueueLogger } from 'graphile-worker';
import type { Logger } from '../logger.ts';

/** Routes graphile-worker's lines to our log. Its line for each finished job is only of use in debugging. */
export function queueLogger(logger: Logger): QueueLogger {
  return new QueueLogger(() => (level: string, message) => {
    if (level === 'error') logger.error(message);
    else if (level === 'warning') logger.warn(message);
    else logger.debug(message);
  });
}
