import { hash } from 'node:crypto';

/** SHA-256 of a value's JSON. Key order counts, so build the value in one fixed place. */
export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}

/** For inputs and settings. Key order and fields that are null or false do not count, so a new option changes no digest. */
export function digestOfOptions(options: unknown): string {
  const json = JSON.stringify(options, (_, value: unknown) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const given = Object.entries(value).filter(([, field]) => field !== null && field !== false);
    return Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  return hash('sha256', json);
}
