import { bucketOf, packEntry } from './bucket.ts';

export const MAX_SEGMENT_PASSAGES = 2 ** 16;
/** BM25 barely tells this count from any higher one. */
const MAX_FREQUENCY = 255;

// These bound the memory of a build.
const MAX_POSTINGS = 4_000_000;
const MAX_TERMS = 300_000;

/** The inverted index of a run of passages, while it is being built. */
export class Segment {
  /** Pairs: a posting, then where the term's one before it lies. An array for each term would take far more memory. */
  #chain = new Uint32Array(1024);
  /** The first pair stays empty, and ends every term's chain. */
  #end = 2;
  readonly #newest = new Map<string, number>();
  readonly #buckets = new Map<number, string[]>();
  readonly #lengths: number[] = [];

  /** `start` is the position of its first passage. */
  constructor(readonly start: number) {}

  get size(): number {
    return this.#lengths.length;
  }

  get isFull(): boolean {
    return this.size === MAX_SEGMENT_PASSAGES || this.#end >= 2 * MAX_POSTINGS || this.#newest.size >= MAX_TERMS;
  }

  add(terms: string[]): void {
    const offset = this.size;
    const firstOwn = this.#end;
    this.#lengths.push(terms.length);
    for (const term of terms) {
      const newest = this.#newest.get(term) ?? this.#enrol(term);
      if (newest < firstOwn) this.#newest.set(term, this.#append((offset << 8) + 1, newest));
      else if ((this.#chain[newest]! & 0xff) < MAX_FREQUENCY) this.#chain[newest]!++;
    }
  }

  /** Each passage's count of terms, in four bytes. */
  lengths(): Buffer {
    const bytes = Buffer.allocUnsafe(this.size * 4);
    this.#lengths.forEach((length, offset) => bytes.writeUInt32BE(length, offset * 4));
    return bytes;
  }

  *buckets(): Generator<{ bucket: number; entries: Buffer }> {
    for (const [bucket, terms] of this.#buckets) {
      yield { bucket, entries: Buffer.concat(terms.map((term) => packEntry(term, this.#postingsOf(term)))) };
    }
  }

  #enrol(term: string): 0 {
    const bucket = bucketOf(term);
    const terms = this.#buckets.get(bucket);
    if (terms) terms.push(term);
    else this.#buckets.set(bucket, [term]);
    return 0;
  }

  #append(posting: number, previous: number): number {
    const at = this.#end;
    if (at === this.#chain.length) {
      const longer = new Uint32Array(2 * at);
      longer.set(this.#chain);
      this.#chain = longer;
    }
    this.#chain[at] = posting;
    this.#chain[at + 1] = previous;
    this.#end += 2;
    return at;
  }

  #postingsOf(term: string): number[] {
    const postings: number[] = [];
    for (let at = this.#newest.get(term)!; at > 0; at = this.#chain[at + 1]!) postings.push(this.#chain[at]!);
    return postings;
  }
}
