import { EventEmitter } from 'node:events';
import pg from 'pg';
import type { Logger } from '../logger.ts';
import type { Queryable } from './database.ts';

const CHANNEL = 'errata';
const RECONNECT_MS = 1000;

/** Tells every process, when the transaction commits, that the topic has changed. Listeners read the news themselves. */
export async function notify(database: Queryable, ...topics: string[]): Promise<void> {
  await database.query(`SELECT pg_notify('${CHANNEL}', topic) FROM unnest($1::text[]) topic`, [topics]);
}

/** This process's one listening connection. */
export class Notifications {
  readonly #topics = new EventEmitter().setMaxListeners(0);
  #client: pg.Client | undefined;
  #retry: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(
    private readonly url: string,
    private readonly logger: Logger,
  ) {}

  async connect(): Promise<void> {
    const client = (this.#client = new pg.Client({ connectionString: this.url, keepAlive: true }));
    client.on('notification', ({ payload }) => this.#topics.emit(payload ?? ''));
    client.on('error', (err) => this.logger.warn({ err }, 'The notification connection was lost'));
    client.on('end', () => {
      if (!this.#closed) this.#retry = setTimeout(() => void this.connect().catch(() => {}), RECONNECT_MS);
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    // Anything may have changed while no connection was listening.
    for (const topic of this.#topics.eventNames()) this.#topics.emit(topic);
  }

  /** Returns the function that stops listening. */
  listen(topic: string, listener: () => void): () => void {
    this.#topics.on(topic, listener);
    return () => void this.#topics.off(topic, listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    await this.#client?.end();
  }
}
