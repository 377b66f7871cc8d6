import type { Signals } from '../../models/model-gateway.ts';
import type { Runners } from '../../models/runner/runners.ts';
import type { Config } from '../../platform/config.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import { startAgain } from '../outside-server.ts';
import type { Traffic } from '../traffic.ts';
import type { SecondStage } from './search-tool.ts';

const SHORTLIST = 5;

interface PinnedReranker {
  model: string;
  fingerprint: string;
  dtype: string;
}

export interface RerankersPin {
  embedder: PinnedReranker;
  crossEncoder: PinnedReranker;
}

/** NAT's two re-ranking steps, on a runner: a shortlist by embeddings, then the best by a model that reads both texts. */
export class Rerankers {
  constructor(
    private readonly config: Config,
    private readonly runners: Runners,
    private readonly traffic: Traffic,
  ) {}

  /** Starts the local runner if there is no other. A named runner that is down is an outage, and counts as had. */
  async canBeHad(signal: AbortSignal): Promise<boolean> {
    try {
      await this.runners.serving(this.config.searchEmbedder, null, signal);
      return true;
    } catch (error) {
      if (error instanceof NeedsAttention) return false;
      throw error;
    }
  }

  async pin(signal: AbortSignal): Promise<RerankersPin> {
    const signals = { halt: signal, abort: signal };
    const resolve = async (model: string): Promise<PinnedReranker> => {
      const { fingerprint, dtype } = await this.#post<PinnedReranker>('/models/resolve', { model }, signals);
      return { model, fingerprint, dtype };
    };
    const { searchEmbedder, searchCrossEncoder } = this.config;
    return { embedder: await resolve(searchEmbedder), crossEncoder: await resolve(searchCrossEncoder) };
  }

  open({ embedder, crossEncoder }: RerankersPin, signals: Signals): SecondStage {
    const best = async (by: PinnedReranker, query: string, documents: string[], count: number): Promise<string[]> => {
      const request = { ...by, query, documents, top_n: Math.min(count, documents.length) };
      const { results } = await this.#post<{ results: { index: number }[] }>('/rerank', request, signals);
      return results.map(({ index }) => documents[index]!);
    };
    return async (query, candidates, count) => {
      const size = Math.max(SHORTLIST, count);
      const shortlist = candidates.length > size ? await best(embedder, query, candidates, size) : candidates;
      return shortlist.length > 1 ? best(crossEncoder, query, shortlist, count) : shortlist;
    };
  }

  async #post<T>(path: string, body: { model: string }, { halt, abort }: Signals): Promise<T> {
    const attempt = async (): Promise<T> =>
      (await this.runners.serving(body.model, null, abort)).post<T>(path, body, abort);
    try {
      return await this.traffic.run(body.model, attempt, halt);
    } catch (error) {
      if (!(error instanceof NeedsAttention)) throw error;
      const without = startAgain('with rerank: false to search without it');
      throw new NeedsAttention(`Search cannot re-rank with ${body.model}. ${error.message} ${without}`);
    }
  }
}
