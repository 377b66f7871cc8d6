import { quote, UserError } from '../../platform/errors.ts';

export function badFile(message: string): UserError {
  return new UserError('BAD_FILE', message);
}

/** Names from a file as they may stand in a message. */
export function listed(names: string[]): string {
  const shown = names.slice(0, 20).map((name) => quote(name, 40));
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
