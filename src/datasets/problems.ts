import type { BadRecord } from './example-draft.ts';

const SHOWN = 5;

/** Counts bad records and keeps the first few, to name them in one message. */
export class Problems {
  count = 0;
  readonly #first: BadRecord[] = [];

  add(record: BadRecord): void {
    if (this.count++ < SHOWN) this.#first.push(record);
  }

  toString(): string {
    const named = this.#first.map(({ where, problem }) => `${where}: ${problem.replace(/\.$/, '')}`).join('; ');
    return this.count > SHOWN ? `${named}; and ${this.count - SHOWN} more` : named;
  }
}
