import { randomUUID } from 'node:crypto';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { UserError } from '../errors.ts';
import type { Logger } from '../logger.ts';

/** The one place where an error becomes what a client sees. A fault of ours is logged, and the client gets its id. */
export function formatError(error: unknown, logger: Logger): GraphQLFormattedError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  const formatted = error instanceof GraphQLError ? error.toJSON() : {};

  if (cause instanceof GraphQLError) return { message: cause.message, ...formatted };
  if (cause instanceof UserError) return { ...formatted, message: cause.message, extensions: { code: cause.code } };
  const errorId = randomUUID();
  logger.error({ err: cause, errorId }, 'A request failed');
  return {
    ...formatted,
    message: `The service failed. Try again; if it lasts, give its operator the error id ${errorId}.`,
    extensions: { code: 'INTERNAL_SERVER_ERROR', errorId },
  };
}
