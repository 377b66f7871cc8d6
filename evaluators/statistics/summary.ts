import { assertShares, type Estimand, type Sample } from './observations.ts';
import { ratioOf, stratify, type Stratum } from './strata.ts';

/** A metric's value, with the strata behind it. */
export interface Summary {
  estimand: Estimand;
  value: number;
  /** By dataset, then by class. */
  datasets: Stratum[][];
  /** The number of examples in the smallest stratum, which limits what is known about the spread. */
  smallestCount: number;
  /** The only stratum, where the value is a plain proportion. */
  proportion: Stratum | null;
}

/** Null when any class of any dataset is empty: the mean of the others would be a different metric. */
export function summarize(samples: Sample[], estimand: Estimand): Summary | null {
  const datasets = samples.map((sample) => stratify(sample, estimand.classCount));
  if (estimand.isShare) samples.forEach(assertShares);
  const strata = datasets.flat();
  const smallestCount = Math.min(...strata.map(({ count }) => count));
  if (strata.length === 0 || smallestCount === 0) return null;
  return {
    estimand,
    value: datasets.reduce((sum, classes) => sum + combine(classes.map(ratioOf), estimand), 0) / datasets.length,
    datasets,
    smallestCount,
    proportion: estimand.isShare && strata.length === 1 && strata[0]!.isRightOrWrong ? strata[0]! : null,
  };
}

export function combine(ratios: number[], estimand: Estimand): number {
  return estimand.combine === 'mean' || ratios.length === 1
    ? ratios.reduce((sum, ratio) => sum + ratio, 0) / ratios.length
    : ratios.length / ratios.reduce((sum, ratio) => sum + 1 / ratio, 0);
}

/** The derivative of the summary's value by the ratio of each class of one of its datasets. */
export function slopes({ estimand, datasets }: Summary, classes: Stratum[]): number[] {
  const ratios = classes.map(ratioOf);
  return ratios.map((ratio) => {
    const evenShare = 1 / (ratios.length * datasets.length);
    if (estimand.combine === 'mean') return evenShare;
    // (harmonic mean / ratio)², in a form that has the right limit where ratios are 0.
    const relativeSum = ratios.reduce((sum, other) => sum + (other === ratio ? 1 : ratio / other), 0);
    return evenShare * (ratios.length / relativeSum) ** 2;
  });
}

/**
 * How far each example moves the value, to first order (the delta method), for all datasets end to end.
 * The squares sum to the value's variance, Bessel's correction included.
 */
export function influences(summary: Summary): Float64Array {
  const result = new Float64Array(summary.datasets.reduce((sum, classes) => sum + classes[0]!.numerators.length, 0));
  let offset = 0;
  for (const classes of summary.datasets) {
    slopes(summary, classes).forEach((slope, classIndex) => {
      const stratum = classes[classIndex]!;
      const { numerators, denominators, count } = stratum;
      const ratio = ratioOf(stratum);
      const scale = (slope / stratum.denominatorSum) * Math.sqrt(count / Math.max(count - 1, 1));
      for (let example = 0; example < numerators.length; example++) {
        const denominator = denominators[example]!;
        if (denominator !== 0) result[offset + example]! += scale * (numerators[example]! - ratio * denominator);
      }
    });
    offset += classes[0]!.numerators.length;
  }
  return result;
}
