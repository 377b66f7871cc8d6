import type { DataSource } from 'typeorm';
import type { Passage } from '../../../evaluators/example.ts';
import { examplesAt } from '../../datasets/example-store.ts';
import { Bm25, type StoredBucket, type StoredSegment } from './bm25.ts';
import { bucketOf } from './bucket.ts';
import { ensureIndex } from './build-index.ts';
import type { FirstStage } from './search-tool.ts';
import { queryTerms } from './terms.ts';

/** An open index holds eight bytes a passage. Its postings stay in the database. */
const MAX_OPEN = 8;

const SEGMENTS = 'SELECT start, lengths FROM passage_segment WHERE index_id = $1 ORDER BY start';
const BUCKETS = 'SELECT start, bucket, entries FROM passage_bucket WHERE index_id = $1 AND bucket = ANY ($2)';

/** A worker's way into the stored indexes of PASSAGES datasets. */
export class PassageIndexes {
  /** By index id, the least recently used first. */
  readonly #open = new Map<number, Promise<Bm25>>();

  constructor(private readonly database: DataSource) {}

  firstStage(datasetId: string, signal: AbortSignal): FirstStage {
    let id: number | undefined;
    return async (query, count) => {
      id ??= await ensureIndex(this.database, datasetId, signal);
      const bm25 = await this.#scorer(id);
      const terms = queryTerms(query);
      const stored = await this.database.query<StoredBucket[]>(BUCKETS, [id, terms.map(bucketOf)]);
      const positions = bm25.best(terms, stored, count).map(({ position }) => position);
      const examples = await examplesAt(this.database, datasetId, positions);
      return examples.map(({ content }) => content as unknown as Passage);
    };
  }

  #scorer(id: number): Promise<Bm25> {
    const scorer = this.#open.get(id) ?? this.#load(id);
    this.#open.delete(id);
    this.#open.set(id, scorer);
    if (this.#open.size > MAX_OPEN) this.#open.delete(this.#open.keys().next().value!);
    return scorer;
  }

  async #load(id: number): Promise<Bm25> {
    try {
      return new Bm25(await this.database.query<StoredSegment[]>(SEGMENTS, [id]));
    } catch (error) {
      this.#open.delete(id);
      throw error;
    }
  }
}
