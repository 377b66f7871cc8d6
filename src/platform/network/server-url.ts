import { invalid, quote, UserError } from '../errors.ts';
import type { Caller } from '../graphql/context.ts';
import { requireText } from '../text.ts';
import { type Reach, refusalOf } from './address-rule.ts';

export function reachOf(caller: Caller): Reach {
  return caller.isOperator ? 'any' : 'public';
}

/** Checks the address of a server that a caller wants the service to call. */
export async function requireServerUrl(caller: Caller, field: string, text: string): Promise<URL> {
  const url = URL.parse(requireText(field, text, 2000).trim());
  // Azure's `api-version` is the one parameter known to be no secret.
  if (url && (url.username || url.password || [...url.searchParams.keys()].some((name) => name !== 'api-version'))) {
    throw invalid(
      field,
      'The address holds a user, a password or a query, which would be stored in the clear. Give the key as apiKey.',
    );
  }
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalid(field, `${quote(text)} is not an address. Give one that starts with https:// or http://.`);
  }
  const refusal = reachOf(caller) === 'public' && (await refusalOf(url));
  if (!refusal) return url;
  throw new UserError('FORBIDDEN', `${refusal.message} Give a public one.`, ['input', ...field.split('.')]);
}

/** Checks a secret that will travel in a header. Null when it is empty. */
export function requireHeaderSecret(field: string, text: string | null | undefined): string | null {
  const secret = text?.trim() ?? '';
  if (/^[ -~]{0,8000}$/.test(secret)) return secret || null;
  throw invalid(field, `${field} must be one line of ASCII. Copy it again.`);
}
