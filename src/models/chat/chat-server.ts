import OpenAI, { APIConnectionTimeoutError, APIError, type ClientOptions } from 'openai';
import { messageOf, quote } from '../../platform/errors.ts';
import { AddressRefused, type Reach } from '../../platform/network/address-rule.ts';
import { bufferedFetch } from '../../platform/network/buffered-fetch.ts';
import { NeedsAttention, PassingFailure } from '../../platform/network/outage.ts';
import { type Completion, readCompletion } from './completion.ts';
import { readRefusal, type Refusal, rejectsPrompt, toFailure } from './refusal.ts';
import type { ChatRequest } from './request.ts';

export interface ServerSettings {
  /** How messages call it: `The endpoint`, `The runner`. */
  noun: string;
  baseUrl: string;
  reach: Reach;
  headers: Record<string, string>;
  /** Blanked out of whatever the server says, since some repeat the key that they refuse. */
  secrets: string[];
  timeoutMs: number;
  remedy(refusal: Refusal): string;
}

class Refused extends APIError {
  constructor(readonly refusal: Refusal) {
    super(refusal.status, undefined, refusal.message, refusal.headers);
  }
}

/** The OpenAI client drops error bodies that are not in OpenAI's own shape. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new Refused(readRefusal(status, body ?? text, headers));
  }
}

/** One attempt at each call. What it throws is a `PassingFailure`, a `NeedsAttention` or the signal's reason. */
export class ChatServer {
  readonly #client: Client;

  constructor(private readonly settings: ServerSettings) {
    const url = new URL(settings.baseUrl);
    this.#client = new Client({
      baseURL: `${url.origin}${url.pathname}`,
      defaultQuery: Object.fromEntries(url.searchParams),
      apiKey: 'sent by bufferedFetch',
      fetch: bufferedFetch(settings.reach, settings.headers) as ClientOptions['fetch'],
      timeout: settings.timeoutMs,
      maxRetries: 0,
      logLevel: 'off',
    });
  }

  /** `model` holds the fields that name the model. */
  async complete(model: object, request: ChatRequest, signal: AbortSignal): Promise<Completion> {
    const body = { ...model, ...request } as OpenAI.ChatCompletionCreateParamsNonStreaming;
    const answer = await this.#send(signal, (own) => this.#client.chat.completions.create(body, { signal: own }));
    const completion = answer instanceof Refused ? null : readCompletion(answer);
    if (completion) return completion;

    const refusal = answer instanceof Refused ? answer.refusal : readRefusal(200, answer);
    if (!rejectsPrompt(refusal, request.max_tokens ?? request.max_completion_tokens ?? 0)) throw this.#failure(refusal);
    const rejection = this.#redact(refusal.message).slice(0, 1000);
    return {
      reply: { text: '', reasoning: null, ending: 'rejected', rejection },
      promptTokens: 0,
      completionTokens: 0,
      isRefusal: true,
    };
  }

  async post<T>(path: string, body: object, signal: AbortSignal): Promise<T> {
    const answer = await this.#send(signal, (own) => this.#client.post<T>(path, { body, signal: own }));
    if (answer instanceof Refused) throw this.#failure(answer.refusal);
    return answer;
  }

  async #send<T>(signal: AbortSignal, call: (own: AbortSignal) => Promise<T>): Promise<T | Refused> {
    signal.throwIfAborted();
    // The client never removes its listener, so it gets a signal that lives as long as the call.
    const own = new AbortController();
    const abort = (): void => own.abort();
    signal.addEventListener('abort', abort);
    try {
      return await call(own.signal);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Refused) return error;
      throw this.#unanswered(error as Error);
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  #unanswered(error: Error): Error {
    const { noun, baseUrl } = this.settings;
    const cause = error.cause instanceof AggregateError ? (error.cause.errors[0] as unknown) : (error.cause ?? error);
    if (cause instanceof AddressRefused) return new NeedsAttention(`${cause.message} Give the model a public baseUrl.`);
    const detail = error instanceof APIConnectionTimeoutError ? 'it timed out' : this.#redact(messageOf(cause));
    return new PassingFailure(`${noun} at ${new URL(baseUrl).origin} gave no reply: ${quote(detail, 200)}.`);
  }

  #failure(refusal: Refusal): Error {
    const status = refusal.status === 200 ? 'with no completion' : `HTTP ${refusal.status}`;
    const said = `${this.settings.noun} answered ${status}: ${quote(this.#redact(refusal.message), 500)}.`;
    return toFailure(refusal, said, this.settings.remedy(refusal));
  }

  #redact(text: string): string {
    return this.settings.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  }
}
