/** A posting is a passage's offset in its segment (two bytes), then how often it holds the term (one). */
export const POSTING_BYTES = 3;
export const MAX_SEGMENT_PASSAGES = 2 ** 16;
/** BM25 barely tells this count from any higher one. */
const MAX_FREQUENCY = 255;

/** In postings. With the cost of a term's own list, it bounds the memory of a build. */
const SEGMENT_BUDGET = 4_000_000;
const TERM_COST = 8;

/** The inverted index of a run of passages, while it is being built. */
export class Segment {
  /** Each number is an offset times 256, plus a frequency. */
  readonly #postings = new Map<string, number[]>();
  readonly #lengths: number[] = [];
  #cost = 0;

  /** `start` is the position of its first passage. */
  constructor(readonly start: number) {}

  get size(): number {
    return this.#lengths.length;
  }

  get isFull(): boolean {
    return this.size === MAX_SEGMENT_PASSAGES || this.#cost >= SEGMENT_BUDGET;
  }

  add(terms: string[]): void {
    const offset = this.size;
    this.#lengths.push(terms.length);
    for (const term of terms) {
      const list = this.#postings.get(term);
      if (!list) {
        this.#postings.set(term, [(offset << 8) + 1]);
        this.#cost += TERM_COST;
        continue;
      }
      const last = list[list.length - 1]!;
      if (last >> 8 !== offset) {
        list.push((offset << 8) + 1);
        this.#cost++;
      } else if ((last & 0xff) < MAX_FREQUENCY) list[list.length - 1] = last + 1;
    }
  }

  /** Each passage's count of terms, in four bytes. */
  lengths(): Buffer {
    return packed(this.#lengths, 4);
  }

  *postings(): Generator<[term: string, postings: Buffer]> {
    for (const [term, list] of this.#postings) yield [term, packed(list, POSTING_BYTES)];
  }
}

function packed(numbers: number[], width: number): Buffer {
  const bytes = Buffer.allocUnsafe(numbers.length * width);
  numbers.forEach((number, index) => bytes.writeUIntBE(number, index * width, width));
  return bytes;
}
