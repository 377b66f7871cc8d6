import { Args, ArgsType, Ctx, Float, ID, Int, ObjectType } from 'type-graphql';
import { forStatistics } from '../../evaluators/metrics/measure.ts';
import { type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import { compare, type Comparison as PairedTest } from '../../evaluators/statistics/compare.ts';
import { subtract } from '../../evaluators/statistics/noise.ts';
import { type Observations, select } from '../../evaluators/statistics/observations.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { visibleEvaluation } from '../evaluations/evaluation-scope.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import { uncheckedResult } from '../evaluations/result-store.ts';
import { Result } from '../evaluations/result.ts';
import { judgeOf } from '../evaluations/settings.ts';
import { slotsOf, uncheckedVector, type Vector } from '../evaluations/vectors.ts';
import { UserError } from '../platform/errors.ts';
import { byPosition, type Connection, defineConnection, PageArgs, paginate } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';

const PairedTestName = defineEnum<PairedTest['test']>('PairedTest', 'The test behind a comparison.', {
  EXACT_MCNEMAR: 'For scores that are right or wrong.',
  PAIRED_T: 'For all others.',
});

const FlipDirection = defineEnum('FlipDirection', 'Which side did better on an example.', {
  WIN: 'The candidate.',
  LOSS: 'The baseline.',
});
type FlipDirection = keyof typeof FlipDirection;

@ArgsType()
export class ComparisonArgs {
  @NonNull(() => ID, 'An evaluation that has succeeded.')
  baselineId!: string;

  @NonNull(() => ID, 'Another, on the same dataset.')
  candidateId!: string;

  @NonNull(() => MetricNameEnum, 'What to compare.')
  metric!: MetricName;
}

@ArgsType()
class FlipListArgs extends PageArgs {
  @Nullable(() => FlipDirection, 'Only wins, or only losses.')
  direction?: FlipDirection | null;
}

@ObjectType({ description: 'An example that two evaluations scored differently.' })
class Flip {
  position!: number;
  baselineId!: string;
  candidateId!: string;

  @NonNull(() => FlipDirection, 'Which did better.')
  direction!: FlipDirection;

  @NonNull(() => Result, "The baseline's result.")
  baseline(@Ctx() context: Context): Promise<Result | null> {
    return uncheckedResult(context, [this.baselineId, this.position]);
  }

  @NonNull(() => Result, "The candidate's result.")
  candidate(@Ctx() context: Context): Promise<Result | null> {
    return uncheckedResult(context, [this.candidateId, this.position]);
  }
}

const FlipConnection = defineConnection(Flip);

@ObjectType({ description: 'A paired test on the examples that two evaluations both cover.' })
export class Comparison implements PairedTest {
  @NonNull(() => Evaluation, 'What is compared against.')
  baseline!: Evaluation;

  @NonNull(() => Evaluation, 'What is compared.')
  candidate!: Evaluation;

  @NonNull(() => Float, 'Candidate minus baseline.')
  difference!: number;

  @NonNull(() => Float, 'The lower bound of its 95% interval, which excludes 0 exactly when `pValue` is below 0.05.')
  lower!: number;

  @NonNull(() => Float, 'The upper bound of that interval.')
  upper!: number;

  @NonNull(() => Float, 'Two-sided.')
  pValue!: number;

  @NonNull(() => PairedTestName, 'The test that gave it.')
  test!: PairedTest['test'];

  @Nullable(() => Float, 'The smallest difference that this much data could have detected. Null if none could.')
  detectableDifference!: number | null;

  @NonNull(() => Int, 'The examples that were compared.')
  count!: number;

  @Nullable(
    () => Int,
    'Examples on which the candidate did better. Null, like the next two, without per-example scores.',
  )
  wins!: number | null;

  @Nullable(() => Int, 'Examples on which it did worse.')
  losses!: number | null;

  @Nullable(() => Int, 'Examples on which both did the same.')
  ties!: number | null;

  paired!: { positions: Int32Array; before: Observations; after: Observations; higherIsBetter: boolean };

  @NonNull(() => FlipConnection, "The examples that they scored differently, in the dataset's order.")
  flips(@Args(() => FlipListArgs) args: FlipListArgs): Promise<Connection<Flip>> {
    const { positions, before, after, higherIsBetter } = this.paired;
    return paginate<Flip, number>(args, byPosition, (last, count) => {
      const flips: Flip[] = [];
      for (let slot = 0; slot < positions.length && flips.length < count; slot++) {
        const gain = subtract(
          after.numerators[slot]! / after.denominators[slot]!,
          before.numerators[slot]! / before.denominators[slot]!,
        );
        const direction: FlipDirection = gain > 0 === higherIsBetter ? 'WIN' : 'LOSS';
        if (!gain || positions[slot]! <= (last ?? -1) || direction !== (args.direction ?? direction)) continue;
        flips.push(
          Object.assign(new Flip(), {
            direction,
            position: positions[slot],
            baselineId: this.baseline.id,
            candidateId: this.candidate.id,
          }),
        );
      }
      return flips;
    });
  }
}

function incomparable(message: string): UserError {
  return new UserError('NOT_COMPARABLE', message);
}

async function vectorOf(
  context: Context,
  { id, status, metrics: found }: Evaluation,
  metric: MetricName,
): Promise<Vector> {
  if (status !== 'SUCCEEDED') throw incomparable(`${id} is ${status.toLowerCase()}. Compare it once it has succeeded.`);
  const vector = await uncheckedVector(context, [id, metric]);
  if (!vector)
    throw incomparable(`${id} has no ${metric}. Compare by one of ${found.map(({ name }) => name).join(', ')}.`);
  return vector;
}

async function requireSameScoring(context: Context, baseline: Evaluation, candidate: Evaluation): Promise<void> {
  const [one, other] = await Promise.all(
    [baseline, candidate].map(({ datasetId }) => datasetScope.linked(context, datasetId)),
  );
  const isCopy = one && other && one.digest === other.digest && one.answerType === other.answerType;
  if (baseline.datasetId !== candidate.datasetId && !isCopy)
    throw incomparable('The evaluations are on different datasets. Evaluate both models on one.');
  if (judgeOf(baseline.pin) !== judgeOf(candidate.pin))
    throw incomparable('The evaluations had different judges. Evaluate both with one.');
  if (baseline.scorerVersion !== candidate.scorerVersion)
    throw incomparable('The evaluations have different scorer versions. Re-score the older one.');
}

/** Null if the caller may not see one of the evaluations. */
export async function loadComparison(
  context: Context,
  { baselineId, candidateId, metric }: ComparisonArgs,
): Promise<Comparison | null> {
  const [baseline, candidate] = await Promise.all(
    [baselineId, candidateId].map((id) => visibleEvaluation(context, id)),
  );
  if (!baseline || !candidate) return null;
  await requireSameScoring(context, baseline, candidate);
  const [ofBaseline, ofCandidate] = await Promise.all([
    vectorOf(context, baseline, metric),
    vectorOf(context, candidate, metric),
  ]);

  const shared = slotsOf(ofBaseline, ofCandidate.positions);
  const positions = Int32Array.from(shared, (slot) => ofBaseline.positions[slot]!);
  const [before, after] = [select(ofBaseline, shared), select(ofCandidate, slotsOf(ofCandidate, positions))];
  const { estimand, higherIsBetter, linearize } = metrics[metric];
  const test = compare(
    forStatistics(metric, [{ runs: [before] }]),
    forStatistics(metric, [{ runs: [after] }]),
    estimand,
  );
  if (!test)
    throw incomparable(
      `The evaluations share no example that counts for ${metric}. Give both the same limit and limitSeed.`,
    );
  const counts = linearize
    ? { wins: null, losses: null, ties: null }
    : higherIsBetter
      ? {}
      : { wins: test.losses, losses: test.wins };
  return Object.assign(new Comparison(), test, counts, {
    baseline,
    candidate,
    paired: { positions: linearize ? new Int32Array() : positions, before, after, higherIsBetter },
  });
}
