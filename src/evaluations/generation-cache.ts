import DataLoader from 'dataloader';
import type { Reply } from '../../evaluators/conversation.ts';
import type { Completion } from '../models/chat/completion.ts';
import type { Queryable } from '../platform/database/database.ts';
import { digestOf } from '../platform/digest.ts';

/** What tells apart the replies to one request, unless it is greedy. */
export type Draw = [exampleKey: string, seed: number, sample: number] | null;

export interface Generation extends Completion {
  digest: string;
  /** Null for a tool's result. */
  modelId: string | null;
  identity: string;
  /** The request as sent, less its messages, which are in the result's episode. */
  parameters: object;
}

/** A reply that was just made, and the promise of its being stored. */
export interface Made {
  reply: Reply;
  stored: Promise<unknown>;
}

/** The key of a generation: 128 bits, kept as a uuid. The team is part of it, so no team meets another's replies. */
export function generationDigest(teamId: string, identity: string, request: object, draw: Draw): string {
  return digestOf([teamId, identity, request, draw]).slice(0, 32);
}

export async function insertGenerations(database: Queryable, teamId: string, made: Generation[]): Promise<void> {
  // A refusal is not cached: the server may be given a longer context tomorrow.
  const generations = made.filter(({ isRefusal }) => !isRefusal);
  if (generations.length === 0) return;
  await database.query(
    // In one order, so that two workers that store the same generations cannot deadlock.
    `INSERT INTO generation (team_id, model_id, identity, digest, parameters, reply, prompt_tokens, completion_tokens)
     SELECT $1, * FROM unnest($2::text[], $3::text[], $4::uuid[], $5::json[], $6::json[], $7::integer[], $8::integer[]) ORDER BY 4
     ON CONFLICT DO NOTHING`,
    [
      teamId,
      generations.map(({ modelId }) => modelId),
      generations.map(({ identity }) => identity),
      generations.map(({ digest }) => digest),
      generations.map(({ parameters }) => JSON.stringify(parameters)),
      generations.map(({ reply }) => JSON.stringify(reply)),
      generations.map(({ promptTokens }) => promptTokens),
      generations.map(({ completionTokens }) => completionTokens),
    ],
  );
}

/** A worker's view of the stored generations, and of those on their way. */
export class GenerationCache {
  readonly #stored: DataLoader<string, Reply | null>;
  /** Null stands for a call that failed. */
  readonly #pending = new Map<string, Promise<Reply | null>>();

  constructor(database: Queryable) {
    this.#stored = new DataLoader(
      async (digests) => {
        const rows = await database.query<{ reply: Reply | null }[]>(
          'SELECT (SELECT reply FROM generation WHERE digest = wanted) FROM unnest($1::uuid[]) wanted',
          [digests],
        );
        return rows.map(({ reply }) => reply);
      },
      { cache: false },
    );
  }

  /** Calls `make` only if the reply is neither stored nor already being made. */
  async obtain(digest: string, make: () => Promise<Made>): Promise<{ reply: Reply; isHit: boolean }> {
    for (let pending = this.#pending.get(digest); pending; pending = this.#pending.get(digest)) {
      // That call may be cancelled with its evaluation, or fail; then this one makes its own.
      const reply = await pending;
      if (reply) return { reply, isHit: true };
    }

    let share!: (reply: Reply | null) => void;
    this.#pending.set(digest, new Promise((resolve) => (share = resolve)));
    const forget = (): void => void this.#pending.delete(digest);
    try {
      const found = await this.#stored.load(digest);
      const { reply, stored } = found ? { reply: found, stored: Promise.resolve() } : await make();
      share(reply);
      stored.then(forget, forget);
      return { reply, isHit: found !== null };
    } catch (error) {
      forget();
      share(null);
      throw error;
    }
  }
}
