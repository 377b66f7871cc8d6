import { messageOf, quote, UserError } from '../../platform/errors.ts';

export function badFile(message: string): UserError {
  return new UserError('BAD_FILE', message);
}

/** The bytes could not be fetched, which is no fault of the file. */
export class SourceFailure extends Error {}

/** What to throw when a library that reads a file fails. */
export function blameFile(error: unknown, message: (cause: string) => string): unknown {
  if (error instanceof SourceFailure) return error.cause;
  return error instanceof UserError ? error : badFile(message(messageOf(error).slice(0, 200)));
}

/** Names from a file as they may stand in a message. */
export function listed(names: string[]): string {
  const shown = names.slice(0, 20).map((name) => quote(name, 40));
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
