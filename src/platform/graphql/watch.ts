import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from './context.ts';

/** Changes that come faster than this are sent as one. */
const MIN_GAP_MS = 100;

/**
 * The stream behind a subscription: the present state, and the state after each change to one of the topics.
 * It ends after the last state, or when `read` finds that the caller may no longer see it.
 */
export function watch<State>(
  context: Context,
  topics: string[],
  read: () => Promise<State | null>,
  isLast: (state: State) => boolean = () => false,
): AsyncIterableIterator<State> {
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

  // Not a generator, which could not be ended while it waits.
  return {
    async next() {
      if (!changed && !ended) await new Promise<void>((resolve) => (wake = resolve));
      if (ended) return end();
      await sleep(Math.max(0, readAt + MIN_GAP_MS - Date.now()));
      changed = false;
      readAt = Date.now();
      context.loaders.clear();
      const state = await read().catch((error: unknown) => {
        end();
        throw error;
      });
      if (state === null) return end();
      if (isLast(state)) end();
      return { done: false, value: state };
    },
    return: () => Promise.resolve(end()),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
