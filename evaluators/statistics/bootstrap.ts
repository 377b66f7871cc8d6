import jStat from 'jstat';
import { groupIntoCells, type Cell } from './cells.ts';
import { ALPHA, NORMAL_CRITICAL, type Interval } from './confidence.ts';
import { seededRandom } from './random.ts';
import { ratioOf, type Stratum } from './strata.ts';
import { combine, influences, slopes, type Summary } from './summary.ts';

const SEED = 1;
const REPLICATES = 1999;
// Past either of these sizes the closed form is as close to the bootstrap as its own resampling noise.
const MOST_CELLS = 100;
const LARGE_STRATUM = 1000;

/**
 * An imagined example in each stratum of a share: all wrong for the lower bound, all right for the upper.
 * It stands for what the sample may have missed, without which equal scores would claim certainty.
 */
interface Unseen {
  /** How many examples it counts as. */
  weight: number;
  denominator: number;
}

/** The percentile interval of a Bayesian bootstrap over examples, whose weights never leave a class empty. */
export function bootstrap(summary: Summary): Interval {
  if (summary.estimand.combine === 'mean' && summary.smallestCount >= LARGE_STRATUM) return closedForm(summary);
  const cells = summary.datasets.map((classes) => groupIntoCells(classes, MOST_CELLS));
  return cells.every((grouped) => grouped !== null) ? resample(summary, cells) : closedForm(summary);
}

function unseenExamples({ estimand, datasets }: Summary): Unseen[][] {
  return datasets.map((classes) =>
    classes.map(({ count, denominators, denominatorSum }, classIndex) => ({
      // The datasets share one such example: one in each would add up to a bias. Small datasets get the most.
      weight: estimand.isShare ? 1 / datasets.reduce((sum, other) => sum + count / other[classIndex]!.count, 0) : 0,
      // Weighted by size, because long episodes are the ones that move a pooled rate.
      denominator: denominators.reduce((sum, denominator) => sum + denominator ** 2, 0) / denominatorSum,
    })),
  );
}

function resample(summary: Summary, cells: Cell[][]): Interval {
  const { datasets, estimand } = summary;
  const unseen = unseenExamples(summary);
  const lowers = new Float64Array(REPLICATES);
  const uppers = new Float64Array(REPLICATES);
  jStat.setRandom(seededRandom(SEED));
  datasets.forEach((classes, dataset) => {
    const drawRatios = ratioSampler(classes, cells[dataset]!, unseen[dataset]!);
    for (let replicate = 0; replicate < REPLICATES; replicate++) {
      const { lower, upper } = drawRatios();
      lowers[replicate]! += combine(lower, estimand);
      uppers[replicate]! += combine(upper, estimand);
    }
  });
  const tail = Math.round(((REPLICATES + 1) * ALPHA) / 2);
  return { lower: lowers.sort()[tail - 1]! / datasets.length, upper: uppers.sort().at(-tail)! / datasets.length };
}

/** Each call gives one replicate of the classes' ratios, for either bound, in arrays that the next call overwrites. */
function ratioSampler(classes: Stratum[], cells: Cell[], unseen: Unseen[]): () => Record<keyof Interval, number[]> {
  const weights = new Float64Array(cells.length);
  const ratios = { lower: classes.map(ratioOf), upper: classes.map(ratioOf) };
  return () => {
    // Every example has an exponential weight, so a cell's total weight is one gamma variate.
    for (let cell = 0; cell < cells.length; cell++) weights[cell] = jStat.randg(cells[cell]!.count);
    classes.forEach(({ numerators, denominators }, classIndex) => {
      const { weight, denominator: unseenDenominator } = unseen[classIndex]!;
      const unseenMass = weight === 0 ? 0 : jStat.randg(weight) * unseenDenominator;
      let numerator = 0;
      let denominator = unseenMass;
      for (let cell = 0; cell < cells.length; cell++) {
        const { example } = cells[cell]!;
        if (denominators[example] === 0) continue;
        numerator += weights[cell]! * numerators[example]!;
        denominator += weights[cell]! * denominators[example]!;
      }
      ratios.lower[classIndex] = numerator / denominator;
      ratios.upper[classIndex] = (numerator + unseenMass) / denominator;
    });
    return ratios;
  };
}

/** The same percentiles from the first three moments. The third matters for rare events at any size. */
function closedForm(summary: Summary): Interval {
  let squares = 0;
  let cubes = 0;
  for (const influence of influences(summary)) {
    squares += influence * influence;
    cubes += influence * influence * influence;
  }
  const unseen = unseenExamples(summary);
  const bound = (unseenScore: number, z: number): number => {
    let mean = summary.value;
    let variance = squares;
    let thirdMoment = 2 * cubes;
    summary.datasets.forEach((classes, dataset) => {
      slopes(summary, classes).forEach((slope, classIndex) => {
        const stratum = classes[classIndex]!;
        const { weight, denominator } = unseen[dataset]![classIndex]!;
        const pull = (slope * (unseenScore - ratioOf(stratum)) * denominator) / (stratum.denominatorSum + denominator);
        mean += weight * pull;
        variance += weight * pull ** 2;
        thirdMoment += 2 * weight * pull ** 3;
      });
    });
    return variance === 0 ? mean : mean + Math.sqrt(variance) * skewedQuantile(z, thirdMoment / variance ** 1.5);
  };
  return { lower: bound(0, -NORMAL_CRITICAL), upper: bound(1, NORMAL_CRITICAL) };
}

/** Wilson and Hilferty's standardized gamma quantile, multiplied out so that it holds at skewness 0. */
function skewedQuantile(z: number, skewness: number): number {
  // Beyond this the approximation folds back on itself.
  const limited = Math.max(-3, Math.min(3, skewness));
  const step = z / 6 - limited / 36;
  return 2 * step * (3 + 3 * limited * step + (limited * step) ** 2);
}
