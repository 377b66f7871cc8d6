import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from './context.ts';

/** Changes that come faster than this are sent as one. */
const MIN_GAP_MS = 100;

export interface Watched<State> {
  topics: string[];
  /** Null once the caller may no longer see it, which ends the stream. */
  read(this: void): Promise<State | null>;
  /** A state is sent only if this differs from the last one's. */
  versionOf(this: void, state: State): Promise<string> | string;
  isLast?(this: void, state: State): boolean;
}

/** The stream behind a subscription: the present state, and then each new one. */
export function watch<State>(
  context: Context,
  { topics, read, versionOf, isLast }: Watched<State>,
): AsyncIterableIterator<State> {
  let sentVersion: string | undefined;
  let changed = true;
  let ended = false;
  let readAt = 0;
  let wake = (): void => {};
  const stops = topics.map((topic) =>
    context.notifications.listen(topic, () => {
      changed = true;
      wake();
    }),
  );

  function end(): IteratorReturnResult<undefined> {
    ended = true;
    for (const stop of stops) stop();
    wake();
    return { done: true, value: undefined };
  }

  async function nextState(): Promise<IteratorResult<State>> {
    for (;;) {
      if (!changed && !ended) await new Promise<void>((resolve) => (wake = resolve));
      if (ended) return end();
      await sleep(Math.max(0, readAt + MIN_GAP_MS - Date.now()));
      changed = false;
      readAt = Date.now();
      context.loaders.clear();
      const state = await read();
      if (state === null) return end();
      const version = await versionOf(state);
      if (version === sentVersion) continue;
      sentVersion = version;
      if (isLast?.(state)) end();
      return { done: false, value: state };
    }
  }

  // Not a generator, which could not be ended while it waits.
  return {
    next: () =>
      nextState().catch((error: unknown) => {
        end();
        throw error;
      }),
    return: () => Promise.resolve(end()),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
