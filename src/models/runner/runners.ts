import { crc32 } from 'node:zlib';
import { SetupError } from '../../platform/errors.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import { ChatServer } from '../chat/chat-server.ts';
import { LocalRunner } from './local-runner.ts';

/** A download of large weights, or a long queue on a CPU, is no failure. */
const RUNNER_TIMEOUT_MS = 6 * 3600_000;

/** The runners that the operator named, or else one local runner. */
export class Runners {
  readonly #local: LocalRunner;

  constructor(private readonly platform: Platform) {
    this.#local = new LocalRunner(platform.config, platform.logger);
  }

  /** The runner for these weights: always the same one, so that they are loaded once. */
  async serving(repository: string, hubToken: string | null, signal: AbortSignal): Promise<ChatServer> {
    const { runnerUrls, runnerSecret } = this.platform.config;
    const named = runnerUrls[crc32(repository) % runnerUrls.length];
    const secret = named ? runnerSecret! : this.#local.secret;
    return new ChatServer({
      noun: 'The runner',
      baseUrl: named ?? (await this.#localUrl(signal)),
      reach: 'any',
      headers: { authorization: `Bearer ${secret}`, ...(hubToken && { 'x-hub-token': hubToken }) },
      secrets: hubToken ? [secret, hubToken] : [secret],
      timeoutMs: RUNNER_TIMEOUT_MS,
      remedy: ({ status }) =>
        status === 401
          ? 'The operator must give both sides the same ERRATA_RUNNER_SECRET.'
          : 'Resume once that is mended.',
    });
  }

  stop(): Promise<void> {
    return this.#local.stop();
  }

  /** The signal ends this caller's wait, but not the start, which others may be waiting for. */
  #localUrl(signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      void this.#local
        .url()
        .then(resolve, (error: unknown) => {
          reject(error instanceof SetupError ? new NeedsAttention(`${error.message} Then resume.`) : error);
        })
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }
}
