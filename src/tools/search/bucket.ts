// How postings are stored. Most terms are rare, and a row for each would be mostly overhead, so the terms of a segment
// share buckets by their hash. A bucket is a run of entries: the term's size, the postings' size, the term, the postings.
import { crc32 } from 'node:zlib';

const BUCKETS = 2 ** 14;
const HEADER_BYTES = 6;

/** A posting is a passage's offset in its segment (two bytes), then how often it holds the term (one). */
export const POSTING_BYTES = 3;

export function bucketOf(term: string): number {
  return crc32(term) % BUCKETS;
}

/** Each posting is given as its offset times 256, plus its frequency. */
export function packEntry(term: string, postings: number[]): Buffer {
  const [termBytes, postingBytes] = [Buffer.byteLength(term), postings.length * POSTING_BYTES];
  const entry = Buffer.allocUnsafe(HEADER_BYTES + termBytes + postingBytes);
  entry.writeUInt16BE(termBytes, 0);
  entry.writeUInt32BE(postingBytes, 2);
  let at = HEADER_BYTES + entry.write(term, HEADER_BYTES);
  for (const posting of postings) at = entry.writeUIntBE(posting, at, POSTING_BYTES);
  return entry;
}

export function postingsIn(entries: Buffer, term: string): Buffer | null {
  for (let at = 0; at < entries.length;) {
    const termEnd = at + HEADER_BYTES + entries.readUInt16BE(at);
    const end = termEnd + entries.readUInt32BE(at + 2);
    if (entries.toString('utf8', at + HEADER_BYTES, termEnd) === term) return entries.subarray(termEnd, end);
    at = end;
  }
  return null;
}
