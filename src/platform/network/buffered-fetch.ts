import { request } from 'undici';
import { dispatchers, type Reach } from './address-rule.ts';

const MAX_REPLY_BYTES = 16 * 2 ** 20;

/**
 * A `fetch` for JSON APIs, under the address rule. It is twice as fast as the built-in one, and follows no redirect.
 * It sends only the given headers: the OpenAI client would add some from the operator's environment.
 */
export function bufferedFetch(reach: Reach, headers: Record<string, string>): typeof fetch {
  const sent = { accept: 'application/json', 'content-type': 'application/json', 'user-agent': 'errata', ...headers };
  return async (url, init) => {
    const response = await request(url as string | URL, {
      dispatcher: dispatchers[reach],
      method: init?.method ?? 'GET',
      headers: sent,
      body: init?.body as string | undefined,
      signal: init?.signal,
    });
    const pieces: Buffer[] = [];
    let size = 0;
    for await (const piece of response.body as AsyncIterable<Buffer>) {
      size += piece.length;
      if (size > MAX_REPLY_BYTES) throw new Error(`its reply is longer than ${MAX_REPLY_BYTES >> 20} MiB`);
      pieces.push(piece);
    }
    const text = Buffer.concat(pieces).toString();
    // What callers use of a Response. A real one would wrap the text in a web stream, only for it to be read out again.
    const buffered: Pick<Response, 'ok' | 'status' | 'url' | 'headers' | 'text' | 'json'> = {
      ok: response.statusCode >= 200 && response.statusCode < 300,
      status: response.statusCode,
      url: String(url as string | URL),
      headers: new Headers(response.headers as Record<string, string>),
      text: async () => text,
      json: async () => JSON.parse(text) as unknown,
    };
    return buffered as Response;
  };
}
