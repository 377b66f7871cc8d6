import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { createClient } from 'graphql-ws';
import { type Dispatcher, request } from 'undici';
import WebSocket from 'ws';
import type { Config } from '../platform/config.ts';
import { readKept } from '../platform/data-folder.ts';
import { messageOf } from '../platform/errors.ts';

/** Ends a command with its message alone. */
export class CommandError extends Error {}

interface Errors {
  errors?: readonly { message: string }[];
}

function throwAny(errors: Errors['errors']): void {
  if (errors?.length) throw new CommandError(errors.map(({ message }) => message).join('\n'));
}

/** The public API, as the CLI uses it. */
export class Client {
  readonly #headers: { authorization?: string };

  constructor(
    readonly url: string,
    key: string | undefined,
  ) {
    this.#headers = key ? { authorization: `Bearer ${key}` } : {};
  }

  /** The service that ERRATA_URL names, or the local one. The operator's key goes only to the local one. */
  static from({ clientUrl, clientKey, adminKey, dataDir, host, port }: Config): Client {
    if (clientUrl) return new Client(clientUrl.replace(/(?:\/graphql)?\/?$/, ''), clientKey);
    const url = readKept(dataDir, 'url') ?? `http://${host}:${port}`;
    return new Client(url, clientKey ?? adminKey ?? readKept(dataDir, 'admin-key'));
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
    throwAny(payload.userErrors);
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
        throwAny(errors);
        yield data!;
      }
    } catch (error) {
      if (Array.isArray(error)) throwAny(error as Errors['errors']);
      throw error instanceof CommandError ? error : this.#unreachable('the connection was lost');
    } finally {
      await Promise.resolve(socket.dispose()).catch(() => {});
    }
  }

  async #post<Body>(route: string, type: string, body: Dispatcher.RequestOptions['body']): Promise<Body> {
    const headers = { ...this.#headers, 'content-type': type };
    // No time limit: a large import answers when it is done.
    const answer = await request(`${this.url}${route}`, { method: 'POST', headers, body, headersTimeout: 0 })
      .then((response) => response.body.json() as Promise<Body & Errors>)
      .catch((error: unknown) => {
        throw this.#unreachable(messageOf(error));
      });
    throwAny(answer.errors);
    return answer;
  }

  #unreachable(cause: string): CommandError {
    return new CommandError(
      `No Errata service answers at ${this.url} (${cause}). Start one with \`errata serve\`, or set ERRATA_URL.`,
    );
  }
}
