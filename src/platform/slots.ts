/** A first-come, first-served limit on concurrent work, whose size can change while it is in use. */
export class Slots {
  /** Holds whatever the size. */
  ceiling = Infinity;
  #size: number;
  #taken = 0;
  readonly #waiting = new Set<() => void>();
  #shrinking: (() => void)[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  /** Runs `work` in a slot. The signal only ends the wait for one. */
  async run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    await this.#take(signal);
    try {
      return await work();
    } finally {
      this.#taken--;
      this.#settle();
    }
  }

  grow(count: number): void {
    this.#size += count;
    this.#settle();
  }

  /** Resolves once the work in progress fits the smaller size. */
  shrink(count: number): Promise<void> {
    this.#size -= count;
    return new Promise((resolve) => {
      this.#shrinking.push(resolve);
      this.#settle();
    });
  }

  #take(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(enter);
        reject(signal?.reason);
      };
      const enter = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      signal?.addEventListener('abort', leave, { once: true });
      this.#waiting.add(enter);
      this.#settle();
    });
  }

  #settle(): void {
    if (this.#taken <= this.#size) for (const resolve of this.#shrinking.splice(0)) resolve();
    for (const enter of this.#waiting) {
      if (this.#taken >= Math.min(this.#size, this.ceiling)) return;
      this.#waiting.delete(enter);
      this.#taken++;
      enter();
    }
  }
}
