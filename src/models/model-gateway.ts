import { NeedsAttention, Retrier } from '../platform/network/outage.ts';
import type { Platform } from '../platform/platform.ts';
import { Slots } from '../platform/slots.ts';
import { ChatServer } from './chat/chat-server.ts';
import type { Completion } from './chat/completion.ts';
import { endpointRemedy } from './chat/refusal.ts';
import type { ChatRequest } from './chat/request.ts';
import type { CallableModel, Model } from './model.ts';
import { Runners } from './runner/runners.ts';
import type { EndpointSource, HubSource } from './source.ts';

/** A reasoning model may think for a long time. */
const ENDPOINT_TIMEOUT_MS = 20 * 60_000;

/** Exactly which model answered. Replies are cached, and evaluations ranked, under `identity`. */
export interface Pin {
  /** For an endpoint, its id and revision. For weights, the hash of them, the tokenizer, the chat template and the dtype. */
  identity: string;
  dtype?: string;
}

export interface Signals {
  /** No further call starts. Those in flight are paid for, and may finish. */
  halt: AbortSignal;
  /** Calls in flight are dropped too. */
  abort: AbortSignal;
}

export type Complete = (request: ChatRequest) => Promise<Completion>;

export function endpointPin({ id, revision }: Model): Pin {
  return { identity: `${id}@${revision}` };
}

/** A worker's one way to call models: within each model's limit, and through passing failures. */
export class ModelGateway {
  readonly runners: Runners;
  readonly #traffic = new Map<string, { slots: Slots; retrier: Retrier }>();

  constructor(private readonly platform: Platform) {
    this.runners = new Runners(platform);
  }

  /** For weights this starts the runner and downloads them, where that is still to do. */
  async pin(model: CallableModel, signal: AbortSignal): Promise<Pin> {
    const { source } = model;
    if (source.kind === 'ENDPOINT') return endpointPin(model);
    const token = this.#secretOf(model);
    const body = { ...weightsOf(source), dtype: source.precision?.toLowerCase() };
    const { fingerprint, dtype } = await this.#trafficOf(model).retrier.run(async () => {
      const runner = await this.runners.serving(source.repository, token, signal);
      return runner.post<{ fingerprint: string; dtype: string }>('/models/resolve', body, signal);
    }, signal);
    return { identity: fingerprint, dtype };
  }

  /**
   * Lends this process so many of each model's concurrent calls while `work` runs. All work on a model shares them, so
   * one chunk's last slow replies leave no slot idle.
   */
  async withSlots<T>(shares: (readonly [Model, number])[], work: () => Promise<T>): Promise<T> {
    for (const [model, count] of shares) {
      const { slots } = this.#trafficOf(model);
      // A judge is lent calls by the lanes of every model that it judges.
      slots.ceiling = model.maxConcurrency;
      slots.grow(count);
    }
    try {
      return await work();
    } finally {
      await Promise.all(shares.map(([model, count]) => this.#trafficOf(model).slots.shrink(count)));
    }
  }

  /** The function only makes progress inside `withSlots`. */
  connect(model: CallableModel, pin: Pin, { halt, abort }: Signals): Complete {
    const { slots, retrier } = this.#trafficOf(model);
    const { source } = model;
    const secret = this.#secretOf(model);
    const attempt =
      source.kind === 'HUB' ? this.#onRunner(source, secret, pin, abort) : onEndpoint(source, secret, abort);
    return (request) => slots.run(() => retrier.run(() => attempt(request), halt, true), halt);
  }

  stop(): Promise<void> {
    return this.runners.stop();
  }

  #onRunner(source: HubSource, token: string | null, pin: Pin, signal: AbortSignal): Complete {
    const model = { ...weightsOf(source), dtype: pin.dtype, fingerprint: pin.identity };
    return async (request) =>
      (await this.runners.serving(source.repository, token, signal)).complete(model, request, signal);
  }

  #trafficOf({ id }: Model): { slots: Slots; retrier: Retrier } {
    const traffic = this.#traffic.get(id) ?? {
      slots: new Slots(0),
      retrier: new Retrier(this.platform.config.outageMs),
    };
    this.#traffic.set(id, traffic);
    return traffic;
  }

  #secretOf({ id, sealedSecret }: Model): string | null {
    const secret = sealedSecret && this.platform.sealer.open(sealedSecret, id);
    if (secret || !sealedSecret) return secret;
    throw new NeedsAttention(
      "The model's key was stored under another ERRATA_SECRET. Restore that, or give the key again with updateModel, then resume.",
    );
  }
}

function weightsOf({ repository, revision }: HubSource): object {
  return { model: repository, revision: revision ?? undefined };
}

function onEndpoint({ baseUrl, modelName, reach }: EndpointSource, key: string | null, signal: AbortSignal): Complete {
  const server = new ChatServer({
    noun: 'The endpoint',
    baseUrl,
    reach,
    headers: key ? { authorization: `Bearer ${key}` } : {},
    secrets: key ? [key] : [],
    timeoutMs: ENDPOINT_TIMEOUT_MS,
    remedy: endpointRemedy,
  });
  return (request) => server.complete({ model: modelName }, request, signal);
}
