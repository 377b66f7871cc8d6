import fc from 'fast-check';
import type { Estimand, Observations, Sample } from '../../../evaluators/statistics/observations.ts';

export const SHARE: Estimand = { classCount: 1, combine: 'mean', isShare: true };
export const BALANCED: Estimand = { classCount: 2, combine: 'mean', isShare: true };
export const HARMONIC: Estimand = { classCount: 2, combine: 'harmonic', isShare: true };
export const TURNS: Estimand = { classCount: 1, combine: 'mean', isShare: false };

/** A bare number is a score with denominator 1. */
export type Row = number | [numerator: number, denominator: number, classIndex?: number];

export function observe(rows: Row[]): Observations {
  const full = rows.map((row): Exclude<Row, number> => (typeof row === 'number' ? [row, 1] : row));
  return {
    numerators: Float64Array.from(full.map((row) => row[0])),
    denominators: Float64Array.from(full.map((row) => row[1])),
    classes: Uint8Array.from(full.map((row) => row[2] ?? 0)),
  };
}

/** One dataset, with a list of rows for each seed. */
export function dataset(...seeds: Row[][]): Sample[] {
  return [{ runs: seeds.map(observe) }];
}

export function repeat(count: number, row: Row): Row[] {
  return Array.from({ length: count }, () => row);
}

export function times<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function choose(n: number, k: number): number {
  return k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k;
}

/** The metric by its definition, from all seeds' rows thrown together. NaN where it has no data. */
export function slowValue(samples: Sample[], { classCount, combine }: Estimand): number {
  const values = samples.map(({ runs }) => {
    const ratios = times(classCount, (classIndex) => {
      const total = (column: 'numerators' | 'denominators') =>
        sum(runs.flatMap((run) => [...run[column]].filter((_, example) => run.classes[example] === classIndex)));
      return total('numerators') / total('denominators');
    });
    if (combine === 'mean') return sum(ratios) / classCount;
    return sum(ratios) === 0 ? 0 : (2 * ratios[0]! * ratios[1]!) / sum(ratios);
  });
  return sum(values) / values.length;
}

const rightOrWrong = fc.constantFrom(0, 1);
const classed = fc.tuple(rightOrWrong, fc.constant(1), fc.constantFrom(0, 1));
const metrics: [Estimand, fc.Arbitrary<Row>][] = [
  [SHARE, rightOrWrong],
  [SHARE, fc.constantFrom(0, 0.1, 1 / 3, 0.8, 1)],
  [SHARE, fc.constantFrom<Row>(0, 1, [0, 0])],
  [SHARE, fc.tuple(fc.nat(3), fc.nat(4)).map(([faulty, sound]): Row => [faulty, faulty + sound])],
  [BALANCED, classed],
  [HARMONIC, classed],
  [TURNS, fc.integer({ min: 1, max: 7 })],
];

/** Any kind of metric, and entries on the same one or two datasets. Entries range from equal to far apart. */
export function anyEntries(count: number): fc.Arbitrary<{ estimand: Estimand; entries: Sample[][] }> {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 2 });
  return fc.tuple(fc.constantFrom(...metrics), sizes).chain(([[estimand, row], lengths]) => {
    const entry = fc.tuple(fc.constantFrom(1, 1, 2), row, fc.nat(40)).chain(([seeds, usual, usualCount]) => {
      const samples = lengths.map((length) => {
        const run = fc
          .array(row, { minLength: length, maxLength: length })
          .map((rows) => observe(rows.map((drawn, example) => (example < usualCount ? usual : drawn))));
        return fc.record({ runs: fc.array(run, { minLength: seeds, maxLength: seeds }) });
      });
      return fc.tuple(...samples);
    });
    return fc.array(entry, { minLength: count, maxLength: count }).map((entries) => ({ estimand, entries }));
  });
}
