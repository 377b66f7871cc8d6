import { hash } from 'node:crypto';

/** SHA-256 of a value's JSON. Key order counts, so build the value in one fixed place. */
export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}
