/** Something the caller can mend. Its message names the cause and the remedy, and is safe to show. */
export class UserError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The path of the input field at fault. */
    readonly field: string[] | null = null,
  ) {
    super(message);
  }
}

/** Something the operator must mend before the service, or a part of it, can start. */
export class SetupError extends Error {}

export function invalid(field: string, message: string): UserError {
  return new UserError('INVALID', message, ['input', ...field.split('.')]);
}

/** One answer for what does not exist and what is another team's, so that ids reveal nothing. */
export function notFound(field: string, noun: string, id: string): UserError {
  const message = `There is no ${noun} with the id ${quote(id)} that you may use. Check the id and your key.`;
  return new UserError('NOT_FOUND', message, ['input', ...field.split('.')]);
}

export function requireBetween(field: string, value: number, least: number, most: number): number {
  if (value >= least && value <= most) return value;
  throw invalid(field, `${field} must lie between ${least} and ${most}, but is ${value}.`);
}

/** Outside text as it may stand in a message: escaped, and cut to a readable length. */
export function quote(text: string, length = 80): string {
  return JSON.stringify(text.length > length ? `${text.slice(0, length)}…` : text);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
