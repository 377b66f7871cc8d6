import { Retrier } from '../platform/network/outage.ts';
import { Slots } from '../platform/slots.ts';

const CALLS_PER_SERVER = 8;

/** A worker's calls to the servers behind tools: a few at a time to each, and through passing failures. */
export class Traffic {
  readonly #servers = new Map<string, { slots: Slots; retrier: Retrier }>();

  constructor(private readonly outageMs: number) {}

  /** A call gives its slot up between attempts, so one failing API does not starve the others of its server. */
  run<T>(server: string, attempt: () => Promise<T>, halt: AbortSignal): Promise<T> {
    const state = this.#servers.get(server) ?? {
      slots: new Slots(CALLS_PER_SERVER),
      retrier: new Retrier(this.outageMs),
    };
    this.#servers.set(server, state);
    return state.retrier.run(() => state.slots.run(attempt, halt), halt, true);
  }
}
