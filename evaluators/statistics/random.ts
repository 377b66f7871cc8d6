/**
 * Uniform numbers in [0, 1) from Doty-Humphrey's sfc32, for any 32-bit seed.
 * Stored evaluations depend on this sequence, so it must never change.
 */
export function seededRandom(seed: number): () => number {
  let a = 0;
  let b = seed | 0;
  let c = 0;
  let counter = 1;
  const next = (): number => {
    const output = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    return (output >>> 0) / 2 ** 32;
  };
  // Neighbouring seeds start alike, and need a few rounds to part.
  for (let round = 0; round < 16; round++) next();
  return next;
}

/** The first `count` (at most all) of a seeded shuffle of 0..population-1, so a larger count extends a smaller one. */
export function sampleIndexes(population: number, count: number, seed: number): number[] {
  const random = seededRandom(seed);
  // Fisher-Yates on a virtual array: only the slots that were swapped take memory.
  const swapped = new Map<number, number>();
  return Array.from({ length: Math.min(count, population) }, (_, position) => {
    const slot = position + Math.floor(random() * (population - position));
    const drawn = swapped.get(slot) ?? slot;
    swapped.set(slot, swapped.get(position) ?? position);
    swapped.delete(position);
    return drawn;
  });
}
