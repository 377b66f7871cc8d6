import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Config } from '../../platform/config.ts';
import { SetupError } from '../../platform/errors.ts';
import type { Logger } from '../../platform/logger.ts';
import { pythonEnvironment, RUNNER_FOLDER } from './python-environment.ts';

/** A runner that this process owns. It starts when first needed, and again after it has died. */
export class LocalRunner {
  readonly secret = randomBytes(32).toString('base64url');
  readonly #closing = new AbortController();
  #url: Promise<string> | null = null;
  #exited: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly config: Config,
    private readonly logger: Logger,
  ) {}

  url(): Promise<string> {
    this.#url ??= this.#start().catch((error: unknown) => {
      this.#url = null;
      throw error;
    });
    return this.#url;
  }

  async stop(): Promise<void> {
    this.#closing.abort();
    await this.#url?.catch(() => {});
    await this.#exited;
  }

  async #start(): Promise<string> {
    const { signal } = this.#closing;
    const logger = this.logger.child({ part: 'runner' });
    const python = await pythonEnvironment(this.config, () => logger.info("Installing the runner's packages"), signal);
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(?:ERRATA_(?!RUNNER_)|DATABASE_URL$)/.test(name),
    );
    // It ends when its stdin does, so it cannot outlive even a killed service. Detached, it is spared the terminal's
    // Ctrl-C, and stops after the jobs that use it.
    const child = spawn(python, ['-m', 'errata_runner', '--port', '0', '--exit-with-stdin'], {
      cwd: RUNNER_FOLDER,
      env: { ...Object.fromEntries(inherited), HF_ENDPOINT: this.config.hubUrl, ERRATA_RUNNER_SECRET: this.secret },
      detached: true,
      signal,
    });
    let lastLine = '';
    createInterface(child.stderr).on('line', (line) => logger.info((lastLine = line)));
    child.on('error', (error) => (lastLine = error.message));
    this.#exited = new Promise((resolve) => child.once('close', resolve));

    const listening = new Promise<string>((resolve) => createInterface(child.stdout).once('line', resolve));
    const url = await Promise.race([listening, this.#exited.then(() => null)]);
    if (!url) throw new SetupError(`The runner did not start (${lastLine}). The service's log has its output.`);
    void this.#exited.then((code) => {
      this.#url = null;
      if (!signal.aborted) logger.warn({ code }, 'The runner stopped; it starts again when next needed');
    });
    return url;
  }
}
