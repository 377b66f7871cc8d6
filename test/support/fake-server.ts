import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';

const open = new Set<() => Promise<unknown>>();
afterAll(() => Promise.all([...open].map((close) => close())));

export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => {
    open.delete(close);
    return new Promise((resolve) => server.close(resolve).closeAllConnections());
  };
  open.add(close);
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

/** Sums whose first term runs from `from`. */
export function sums(count: number, from = 0) {
  return Array.from({ length: count }, (_, index) => ({
    question: `What is ${from + index} plus 1?`,
    references: [String(from + index + 1)],
  }));
}

export const termOf = ({ messages }) => Number(/What is (\d+)/.exec(messages.at(-1).content)?.[1]);

/** Answers `sums`, wrongly where the first term is a multiple of `wrongEvery`. */
export function adder(wrongEvery = 4) {
  return (request) => `The answer is ${termOf(request) + (termOf(request) % wrongEvery === 0 ? 2 : 1)}.`;
}

export function completion(message, finish_reason: string | null = 'stop') {
  const usage = { prompt_tokens: 10, completion_tokens: 5 };
  return { body: { choices: [{ index: 0, finish_reason, message: { role: 'assistant', ...message } }], usage } };
}

/** A model server. `reply` gives the model's text, or `{ status, headers, body }`, or null to drop the connection. */
export async function fakeEndpoint(reply: (request) => unknown = adder()) {
  const endpoint = {
    url: '',
    reply,
    requests: [] as never[],
    peak: 0,
    close: () => Promise.resolve() as Promise<unknown>,
  };
  let inFlight = 0;
  async function answer(incoming, response) {
    const request = { ...((await json(incoming)) as object), path: incoming.url, headers: incoming.headers };
    endpoint.requests.push(request as never);
    endpoint.peak = Math.max(endpoint.peak, ++inFlight);
    const given = await endpoint.reply(request);
    inFlight--;
    if (given === null) return response.destroy();
    const {
      status = 200,
      headers = {},
      body,
    } = (typeof given === 'string' ? completion({ content: given }) : given) as never;
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
    response.end(isText ? body : JSON.stringify(body));
  }
  const { origin, close } = await listen(
    (incoming, response) => void answer(incoming, response).catch(() => response.destroy()),
  );
  return Object.assign(endpoint, { url: `${origin}/v1`, close });
}

/** A promise that a test settles, to hold a fake model's replies back. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
