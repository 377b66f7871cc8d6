import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { createClient } from 'graphql-ws';
import { type Dispatcher, request } from 'undici';
import WebSocket from 'ws';
import type { Config } from '../platform/config.ts';
import { messageOf } from '../platform/errors.ts';
import { SERVICE_HEADER } from '../platform/http/service-header.ts';
import { findTarget, type Remedies } from './target.ts';

/** Ends a command with its message alone. */
export class CommandError extends Error {}

interface Errors {
  errors?: readonly { message: string; extensions?: { code?: unknown } }[];
}

/** GraphQL's preamble to a bad input. It speaks of the CLI's own query, and repeats the input with any key in it. */
const VARIABLE_PREAMBLE = /^Variable "\$\w+" got invalid value .*; (?=[A-Z])/s;

/** The public API, as the CLI uses it. */
export class Client {
  readonly #headers: { authorization?: string };

  constructor(
    readonly url: string,
    key: string | undefined,
    private readonly remedies: Remedies = { url: 'Check the URL.', key: 'Give one.' },
  ) {
    this.#headers = key ? { authorization: `Bearer ${key}` } : {};
  }

  static from(config: Config): Client {
    const { url, key, remedies } = findTarget(config);
    return new Client(url, key, remedies);
  }

  /** Set when no key is sent, which is then the likeliest reason that something is refused or not found. */
  get keyAdvice(): string | undefined {
    return this.#headers.authorization ? undefined : `No key was sent. ${this.remedies.key}`;
  }

  async query<Data>(query: string, variables: object = {}): Promise<Data> {
    const body = JSON.stringify({ query, variables });
    return (await this.#post<{ data: Data }>('/graphql', 'application/json', body)).data;
  }

  /** Runs a mutation by name, and returns the selected fields of its payload. */
  async mutate<Payload>(name: string, input: object, selection: string): Promise<Payload> {
    const type = `${name[0]!.toUpperCase()}${name.slice(1)}Input`;
    const { payload } = await this.query<{ payload: Payload & { userErrors: Errors['errors'] } }>(
      `mutation ($input: ${type}!) { payload: ${name}(input: $input) { ${selection} userErrors { message } } }`,
      { input },
    );
    this.#throwAny(payload.userErrors);
    return payload;
  }

  /** Returns the file's id. */
  async upload(path: string): Promise<string> {
    const found = await stat(path).catch(() => null);
    if (!found || found.isDirectory()) throw new CommandError(`There is no file ${path}.`);
    const route = `/files?name=${encodeURIComponent(basename(path))}`;
    return (await this.#post<{ id: string }>(route, 'application/octet-stream', createReadStream(path))).id;
  }

  /** Goes on through a restart of the service. */
  async *subscribe<Data>(query: string, variables: Record<string, unknown>): AsyncGenerator<Data> {
    const socket = createClient({
      url: `${this.url.replace(/^http/, 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: this.#headers,
      shouldRetry: () => true,
    });
    try {
      for await (const { data, errors } of socket.iterate<Data>({ query, variables })) {
        this.#throwAny(errors);
        yield data!;
      }
    } catch (error) {
      if (Array.isArray(error)) this.#throwAny(error as Errors['errors']);
      throw error instanceof CommandError ? error : this.#unreachable('the connection was lost');
    } finally {
      await Promise.resolve(socket.dispose()).catch(() => {});
    }
  }

  async #post<Body>(route: string, type: string, body: Dispatcher.RequestOptions['body']): Promise<Body> {
    const headers = { ...this.#headers, 'content-type': type };
    // No time limit: a large import answers when it is done.
    const answer = await request(`${this.url}${route}`, { method: 'POST', headers, body, headersTimeout: 0 })
      .then(async (response) => {
        if (response.headers[SERVICE_HEADER]) return (await response.body.json()) as Body & Errors;
        await response.body.dump();
        throw new Error(`something else does, with HTTP ${response.statusCode}`);
      })
      .catch((error: unknown) => {
        throw this.#unreachable(messageOf(error));
      });
    this.#throwAny(answer.errors);
    return answer;
  }

  #throwAny(errors: Errors['errors']): void {
    if (!errors?.length) return;
    const lines = errors.map(
      ({ message, extensions }) =>
        (extensions?.code === 'UNAUTHENTICATED' && this.keyAdvice) || message.replace(VARIABLE_PREAMBLE, ''),
    );
    throw new CommandError(lines.join('\n'));
  }

  #unreachable(cause: string): CommandError {
    return new CommandError(`No Errata service answers at ${this.url} (${cause}). ${this.remedies.url}`);
  }
}
