import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Bm25 } from '../../../src/tools/search/bm25.ts';
import { bucketOf } from '../../../src/tools/search/bucket.ts';
import { Segment } from '../../../src/tools/search/segment.ts';

function best(passages: string[][], query: string[], count: number, segmentSize = Infinity) {
  const segments = [new Segment(0)];
  passages.forEach((terms, position) => {
    if (segments.at(-1)!.isFull || segments.at(-1)!.size === segmentSize) segments.push(new Segment(position));
    segments.at(-1)!.add(terms);
  });
  const stored = segments.flatMap((segment) => [...segment.buckets()].map((row) => ({ ...row, start: segment.start })));
  const bm25 = new Bm25(segments.map((segment) => ({ start: segment.start, lengths: segment.lengths() })));
  return bm25.best(query, stored, count);
}

function slowScore(passages: string[][], query: string[], passage: string[]) {
  const meanLength = passages.flat().length / passages.length;
  return query.reduce((sum, term) => {
    const frequency = passage.filter((other) => other === term).length;
    const holders = passages.filter((other) => other.includes(term)).length;
    const idf = Math.log(1 + (passages.length - holders + 0.5) / (holders + 0.5));
    const saturation = frequency + 1.2 * (0.25 + (0.75 * passage.length) / meanLength);
    return frequency === 0 ? sum : sum + (idf * frequency * 2.2) / saturation;
  }, 0);
}

test('the best passages and their scores are those of the definition, however the index is cut', () => {
  const neighbours = Array.from({ length: 100_000 }, (_, index) => `é${index}`).filter(
    (other) => bucketOf(other) === bucketOf('a'),
  );
  expect(neighbours.length).toBeGreaterThan(1);
  const term = fc.constantFrom(...'abcdefgh', ...neighbours);
  const corpus = fc.array(fc.array(term, { maxLength: 12 }), { maxLength: 40, size: 'max' });
  const small = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(corpus, fc.uniqueArray(term, { maxLength: 5 }), small, small, (passages, query, count, segmentSize) => {
      const scores = passages.map((passage) => slowScore(passages, query, passage));
      const top = scores.filter((score) => score > 0).sort((a, b) => b - a);
      const expected = top.slice(0, count).map((score) => expect.closeTo(score, 9));
      const hits = best(passages, query, count, segmentSize);

      expect(hits.map(({ score }) => score)).toEqual(expected);
      expect(hits.map(({ position }) => scores[position])).toEqual(expected);
      expect(hits).toEqual(best(passages, query, count));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('of equal passages the earlier wins', () => {
  expect(best([['b'], ['a'], ['a'], ['a']], ['a'], 2, 2).map(({ position }) => position)).toEqual([1, 2]);
});

test("a count too high for a posting stays with its own passage's", () => {
  expect(best([Array(1000).fill('a'), ['b'], ['b'], ['b']], ['a'], 4).map(({ position }) => position)).toEqual([0]);
});
