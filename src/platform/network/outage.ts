import { setTimeout as sleep } from 'node:timers/promises';

/** Work cannot go on until a person acts. The message names the cause and the remedy. */
export class NeedsAttention extends Error {}

/** A failure that may pass by itself. */
export class PassingFailure extends Error {
  constructor(
    message: string,
    /** Set when the server throttled the call: how long it asked us to wait, or 0. */
    readonly throttledMs: number | null = null,
  ) {
    super(message);
  }
}

/** One call keeps failing while the server answers others. It should wait until those are done. */
export class Postponed extends Error {}

const MIN_ATTEMPTS = 3;
const POSTPONE_ATTEMPTS = 6;
const LONGEST_WAIT_MS = 120_000;

/** Retries the calls to one server for as long as it shows signs of life. */
export class Retrier {
  #answeredAt = 0;

  constructor(private readonly outageMs: number) {}

  /** `signal` ends the wait between attempts. */
  async run<T>(attempt: () => Promise<T>, signal: AbortSignal, mayPostpone = false): Promise<T> {
    let failingSince: number | undefined;
    for (let attempts = 1; ; attempts++) {
      try {
        const value = await attempt();
        this.#answeredAt = Date.now();
        return value;
      } catch (error) {
        if (!(error instanceof PassingFailure)) throw error;
        failingSince ??= Date.now();
        await sleep(this.#delayAfter(error, attempts, failingSince, mayPostpone), undefined, { signal });
      }
    }
  }

  #delayAfter(
    { message, throttledMs }: PassingFailure,
    attempts: number,
    failingSince: number,
    mayPostpone: boolean,
  ): number {
    if (throttledMs && throttledMs > LONGEST_WAIT_MS) {
      throw new NeedsAttention(
        `${message} It asks for a wait of ${Math.ceil(throttledMs / 1000)} s. Resume after that.`,
      );
    }
    // Rate limits are counted by the minute. A server that has never answered is more likely mistyped than down.
    const patience = this.outageMs * (throttledMs === null ? (this.#answeredAt ? 1 : 0.2) : 4);
    const silence = Date.now() - Math.max(failingSince, this.#answeredAt);
    if (attempts >= MIN_ATTEMPTS && silence >= patience) {
      const remedy =
        throttledMs === null
          ? 'Check that it is up and that its address is right'
          : 'Wait, or for a model lower its maxConcurrency';
      throw new NeedsAttention(`${message} That has lasted ${Math.ceil(silence / 1000)} s. ${remedy}, then resume.`);
    }
    const isAlone = throttledMs === null && Date.now() - this.#answeredAt < patience / 2;
    if (mayPostpone && isAlone && attempts >= POSTPONE_ATTEMPTS) throw new Postponed(message);
    const backoff = Math.min(50 * 2 ** attempts, this.outageMs / 15);

    return (throttledMs ?? 0) + backoff * (0.5 + Math.random() / 2);
  }
}
