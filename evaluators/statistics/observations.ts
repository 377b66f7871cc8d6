/** One slot for each example. A metric is the ratio of sums within each class, with the classes' ratios combined. */
export interface Observations {
  numerators: Float64Array;
  /** 0 where the example does not count. */
  denominators: Float64Array;
  /** From 0. An example's class may differ between seeds and between models. */
  classes: Uint8Array;
}

export interface Estimand {
  classCount: number;
  combine: 'mean' | 'harmonic';
  /** The value lies in 0..1, and no numerator exceeds its denominator. */
  isShare: boolean;
}

/** One dataset's examples, in the same order under each seed. */
export interface Sample {
  runs: Observations[];
}

/** Each run is checked apart, as averaging seeds could hide a score that is out of range. */
export function assertShares({ runs }: Sample): void {
  for (const { numerators, denominators } of runs) {
    for (let example = 0; example < numerators.length; example++) {
      const numerator = numerators[example]!;
      const denominator = denominators[example]!;
      if ((numerator < 0 || numerator > denominator) && denominator !== 0) {
        throw new RangeError(
          `A share must lie between 0 and 1, but example ${example} scores ${numerator} out of ${denominator}. Rescale the scores, or set isShare to false.`,
        );
      }
    }
  }
}

export function select(observations: Observations, indexes: ArrayLike<number>): Observations {
  const selected: Observations = {
    numerators: new Float64Array(indexes.length),
    denominators: new Float64Array(indexes.length),
    classes: new Uint8Array(indexes.length),
  };
  for (let slot = 0; slot < indexes.length; slot++) {
    const index = indexes[slot]!;
    const numerator = observations.numerators[index];
    if (numerator === undefined) {
      throw new RangeError(`There is no example ${index} among ${observations.numerators.length}.`);
    }
    selected.numerators[slot] = numerator;
    selected.denominators[slot] = observations.denominators[index]!;
    selected.classes[slot] = observations.classes[index]!;
  }
  return selected;
}

/** One dataset's plain scores, such as 1 for right and 0 for wrong: a list for each seed. */
export function fromScores(...seeds: number[][]): Sample {
  return {
    runs: seeds.map((scores) => ({
      numerators: Float64Array.from(scores),
      denominators: new Float64Array(scores.length).fill(1),
      classes: new Uint8Array(scores.length),
    })),
  };
}
