import type { Observations, Sample } from './observations.ts';

/** One class of one dataset, with seeds averaged. It has a slot for every example, 0/0 for those of other classes. */
export interface Stratum {
  numerators: Float64Array;
  denominators: Float64Array;
  numeratorSum: number;
  denominatorSum: number;
  /** The examples whose denominator is not 0. */
  count: number;
  /** Every example that counts is 0/1 or 1/1. */
  isRightOrWrong: boolean;
}

export function stratify({ runs }: Sample, classCount: number): Stratum[] {
  const size = runs[0]?.numerators.length ?? 0;
  if (runs.flatMap((run) => [run.numerators, run.denominators, run.classes]).some(({ length }) => length !== size)) {
    throw new RangeError('The runs of a sample must hold the same examples.');
  }
  // The common case needs no copy.
  if (classCount === 1 && runs.length === 1) return [tally(runs[0]!.numerators, runs[0]!.denominators)];
  return Array.from({ length: classCount }, (_, classIndex) => {
    const average = (column: 'numerators' | 'denominators'): Float64Array =>
      averageSeeds(runs.map((run) => withinClass(run[column], run, classCount === 1 ? null : classIndex)));
    return tally(average('numerators'), average('denominators'));
  });
}

/** The values of the examples that count in this class (null for any), and 0 for the rest. */
function withinClass(
  values: Float64Array,
  { denominators, classes }: Observations,
  classIndex: number | null,
): Float64Array {
  const kept = new Float64Array(values.length);
  for (let example = 0; example < values.length; example++) {
    if (denominators[example] !== 0 && (classIndex === null || classes[example] === classIndex)) {
      kept[example] = values[example]!;
    }
  }
  return kept;
}

function averageSeeds([first = new Float64Array(), ...others]: Float64Array[]): Float64Array {
  if (others.length === 0) return first;
  const averages = new Float64Array(first.length);
  for (let example = 0; example < first.length; example++) {
    const value = first[example]!;
    let sum = value;
    let seedsAgree = true;
    for (const other of others) {
      sum += other[example]!;
      seedsAgree &&= other[example] === value;
    }
    // (0.1 + 0.1 + 0.1) / 3 is not 0.1, and a repeated seed must change nothing.
    averages[example] = seedsAgree ? value : sum / (others.length + 1);
  }
  return averages;
}

function tally(numerators: Float64Array, denominators: Float64Array): Stratum {
  let numeratorSum = 0;
  let denominatorSum = 0;
  let count = 0;
  // Summed rather than tested, because a branch on a random score is mispredicted half the time.
  let distanceFromBinary = 0;
  for (let example = 0; example < numerators.length; example++) {
    const denominator = denominators[example]!;
    if (denominator === 0) continue;
    const numerator = numerators[example]!;
    numeratorSum += numerator;
    denominatorSum += denominator;
    count++;
    distanceFromBinary += (numerator * (1 - numerator)) ** 2 + (1 - denominator) ** 2;
  }
  if (!Number.isFinite(numeratorSum + denominatorSum)) throw new RangeError('Observations must be finite numbers.');
  return { numerators, denominators, numeratorSum, denominatorSum, count, isRightOrWrong: distanceFromBinary === 0 };
}

export function ratioOf(stratum: Stratum): number {
  return stratum.numeratorSum / stratum.denominatorSum;
}

/** The examples of one dataset that count in any of these strata. */
export function countExamples(strata: Stratum[]): number {
  const size = strata[0]!.denominators.length;
  if (strata.length === 1) return strata[0]!.count;
  let count = 0;
  for (let example = 0; example < size; example++) {
    if (strata.some(({ denominators }) => denominators[example] !== 0)) count++;
  }
  return count;
}

/** The examples' numbers can be set side by side only if both have the same datasets at the same sizes. */
export function assertAligned(first: Stratum[][], second: Stratum[][]): void {
  const [expected, found] = [first, second].map((datasets) =>
    datasets.map((classes) => classes[0]!.numerators.length).join(' + '),
  );
  if (expected !== found) throw new RangeError(`Cannot pair ${expected} examples with ${found}.`);
}
