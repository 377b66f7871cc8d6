import { InvalidArgumentError } from 'commander';
import { CommandError } from './client.ts';

/** GraphQL's Int has 32 bits. */
const LARGEST_INTEGER = 2 ** 31 - 1;

export function toNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function toInteger(text: string): number {
  if (!Number.isInteger(toNumber(text))) throw new InvalidArgumentError('It must be a whole number.');
  if (Math.abs(Number(text)) > LARGEST_INTEGER)
    throw new InvalidArgumentError(`Its size may be ${LARGEST_INTEGER} at most.`);
  return Number(text);
}

export function toJson(text: string): object {
  try {
    return JSON.parse(text) as object;
  } catch {
    throw new InvalidArgumentError('It must be JSON, with its names in double quotes.');
  }
}

/** Secrets come from the environment, since a command line shows in the shell's history and in `ps`. */
export function secretFrom(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  if (!process.env[variable])
    throw new CommandError(
      'The environment variable that should hold the secret is not set. Give its name, not its value.',
    );
  return process.env[variable];
}
