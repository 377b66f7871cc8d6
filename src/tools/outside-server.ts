import { readRefusal, type Refusal, toFailure } from '../models/chat/refusal.ts';
import type { Signals } from '../models/model-gateway.ts';
import { messageOf, quote } from '../platform/errors.ts';
import { AddressRefused, type Reach } from '../platform/network/address-rule.ts';
import { bufferedFetch } from '../platform/network/buffered-fetch.ts';
import { NeedsAttention, PassingFailure } from '../platform/network/outage.ts';
import type { Traffic } from './traffic.ts';

/** The remedy for a fault in a tool's settings, which an evaluation cannot change. */
export function startAgain(how: string): string {
  return `Start the evaluation again ${how}; that repeats no model call.`;
}

export interface OutsideSettings {
  /** How messages call it: `Serper`, `The tool server`. */
  noun: string;
  url: string;
  reach: Reach;
  keyHeader: string;
  key: string | undefined;
  timeoutMs: number;
  /** For a lasting refusal of anything but the key. */
  remedy(refusal: Refusal): string;
}

export interface Answer {
  status: number;
  headers: Headers;
  /** JSON, or else the text. */
  body: unknown;
}

/** A JSON API behind a tool. */
export class OutsideServer {
  constructor(
    private readonly settings: OutsideSettings,
    private readonly traffic: Traffic,
    private readonly signals: Signals,
  ) {}

  /** `read` gives undefined for an answer that is the server's failure. That is retried, or needs attention. */
  post<T>(body: object, read: (answer: Answer) => T | undefined): Promise<T> {
    const attempt = async (): Promise<T> => {
      const answer = await this.#send(body);
      const value = read(answer);
      if (value === undefined) throw this.#failure(readRefusal(answer.status, answer.body, answer.headers));
      return value;
    };
    return this.traffic.run(new URL(this.settings.url).origin, attempt, this.signals.halt);
  }

  /** Some servers repeat the key that they were sent. */
  redact(text: string): string {
    const { key } = this.settings;
    // A short key is a placeholder, and blanking it would garble ordinary words.
    return key && key.length >= 8
      ? text.replaceAll(key, '[secret]').replaceAll(JSON.stringify(key).slice(1, -1), '[secret]')
      : text;
  }

  async #send(body: object): Promise<Answer> {
    const { noun, url, reach, keyHeader, key, timeoutMs } = this.settings;
    const { abort } = this.signals;
    abort.throwIfAborted();
    const own = new AbortController();
    const drop = (): void => own.abort(new Error('it timed out'));
    const deadline = setTimeout(drop, timeoutMs);
    abort.addEventListener('abort', drop);
    try {
      const send = bufferedFetch(reach, key ? { [keyHeader]: key } : {});
      const response = await send(url, { method: 'POST', body: JSON.stringify(body), signal: own.signal });
      const { status, headers } = response;
      return { status, headers, body: await response.json().catch(() => response.text()) };
    } catch (error) {
      abort.throwIfAborted();
      if (error instanceof AddressRefused) {
        throw new NeedsAttention(`${error.message} ${startAgain('with a public serverUrl')}`);
      }
      const detail = this.redact(messageOf(error instanceof AggregateError ? error.errors[0] : error));
      throw new PassingFailure(`${noun} at ${new URL(url).origin} gave no reply: ${quote(detail, 200)}.`);
    } finally {
      clearTimeout(deadline);
      abort.removeEventListener('abort', drop);
    }
  }

  #failure(refusal: Refusal): Error {
    const { status, message } = refusal;
    const how = status === 200 ? 'with no result' : `HTTP ${status}`;
    const said = `${this.settings.noun} answered ${how}: ${quote(this.redact(message), 500)}.`;
    const isKeyRefused = status === 401 || status === 403;
    return toFailure(refusal, said, isKeyRefused ? startAgain('with a working apiKey') : this.settings.remedy(refusal));
  }
}
