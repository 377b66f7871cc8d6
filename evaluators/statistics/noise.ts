const TOLERANCE = 1e-11;

/** `a - b`, or exactly 0 where they differ only by rounding, as sums of the same scores in another order do. */
export function subtract(a: number, b: number): number {
  const difference = a - b;
  const noise = TOLERANCE * (a + b);
  return difference * difference <= noise * noise ? 0 : difference;
}
