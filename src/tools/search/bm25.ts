import { bucketOf, POSTING_BYTES, postingsIn } from './bucket.ts';
import { MAX_SEGMENT_PASSAGES } from './segment.ts';

const K1 = 1.2;
const B = 0.75;

export interface StoredSegment {
  start: number;
  lengths: Buffer;
}

export interface StoredBucket {
  /** Of its segment. */
  start: number;
  bucket: number;
  entries: Buffer;
}

export interface Hit {
  position: number;
  score: number;
}

/** The scores of the segment in hand. Ranking never awaits, so all queries share it, and leave it zeroed. */
const scores = new Float64Array(MAX_SEGMENT_PASSAGES);

/** Okapi BM25 with Lucene's inverse document frequency, which is never negative. */
export class Bm25 {
  readonly #passageCount: number;
  /** By segment, in order: the part of each passage's denominator that its length decides. */
  readonly #norms = new Map<number, Float64Array>();

  /** `segments` are in order. */
  constructor(segments: StoredSegment[]) {
    let [count, total] = [0, 0];
    for (const { lengths } of segments) {
      count += lengths.length / 4;
      for (let at = 0; at < lengths.length; at += 4) total += lengths.readUInt32BE(at);
    }
    this.#passageCount = count;
    for (const { start, lengths } of segments) {
      const norms = new Float64Array(lengths.length / 4);
      for (let offset = 0; offset < norms.length; offset++) {
        norms[offset] = K1 * (1 - B + (B * lengths.readUInt32BE(offset * 4) * count) / total);
      }
      this.#norms.set(start, norms);
    }
  }

  /** `stored` holds the buckets of `terms`, from every segment. Of equal scores the earlier passage wins. */
  best(terms: string[], stored: StoredBucket[], count: number): Hit[] {
    const weighted = terms.map((term) => {
      const lists = listsOf(term, stored);
      const bytes = [...lists.values()].reduce((sum, postings) => sum + postings.length, 0);
      return { lists, weight: this.#weight(bytes / POSTING_BYTES) };
    });
    const hits: Hit[] = [];
    for (const [start, norms] of this.#norms) {
      const present = weighted.filter(({ lists }) => lists.has(start));
      for (const { lists, weight } of present) accumulate(lists.get(start)!, norms, weight);
      if (present.length > 0) collect(hits, count, start, norms.length);
    }
    return hits;
  }

  #weight(holders: number): number {
    return (K1 + 1) * Math.log(1 + (this.#passageCount - holders + 0.5) / (holders + 0.5));
  }
}

/** A term's postings, by segment. */
function listsOf(term: string, stored: StoredBucket[]): Map<number, Buffer> {
  const own = bucketOf(term);
  const lists = new Map<number, Buffer>();
  for (const { start, bucket, entries } of stored) {
    const postings = bucket === own && postingsIn(entries, term);
    if (postings) lists.set(start, postings);
  }
  return lists;
}

function accumulate(postings: Buffer, norms: Float64Array, weight: number): void {
  for (let at = 0; at < postings.length; at += POSTING_BYTES) {
    const offset = (postings[at]! << 8) | postings[at + 1]!;
    const frequency = postings[at + 2]!;
    scores[offset]! += (weight * frequency) / (frequency + norms[offset]!);
  }
}

function collect(hits: Hit[], count: number, start: number, size: number): void {
  let bar = hits[count - 1]?.score ?? 0;
  for (let offset = 0; offset < size; offset++) {
    const score = scores[offset]!;
    if (score <= bar) continue;
    insert(hits, { position: start + offset, score }, count);
    bar = hits[count - 1]?.score ?? 0;
  }
  scores.fill(0, 0, size);
}

function insert(hits: Hit[], hit: Hit, count: number): void {
  hits.splice(hits.findLastIndex(({ score }) => score >= hit.score) + 1, 0, hit);
  hits.splice(count);
}
