import { toStorable } from '../platform/text.ts';

/** Outside text as a model may be shown it: on one line, and no longer than `length`. */
export function clip(text: string, length: number): string {
  const line = toStorable(text).replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…` : line;
}
