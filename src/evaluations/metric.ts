import { Float, Int, ObjectType } from 'type-graphql';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import { METRIC_NAMES, type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';

export const MetricNameEnum = defineEnum(
  'MetricName',
  'What is measured.',
  Object.fromEntries(METRIC_NAMES.map((name) => [name, metrics[name].meaning])) as Record<MetricName, string>,
);

@ObjectType({ description: 'A measured value. Rates are shares of 1.' })
export class Metric {
  @NonNull(() => MetricNameEnum, 'What was measured.')
  name!: MetricName;

  @NonNull(() => Float, 'The estimate.')
  value!: number;

  @Nullable(() => Float, 'The lower bound of a 95% interval, where one is defined.')
  lower!: number | null;

  @Nullable(() => Float, 'The upper bound of that interval.')
  upper!: number | null;

  @NonNull(() => Int, 'The examples that it rests on.')
  count!: number;
}

export const OutcomeEnum = defineEnum<Outcome>(
  'Outcome',
  'How an example ended. All five count in the denominator. An outage is no outcome: that example is still to do.',
  {
    CORRECT: 'The answer equals a reference.',
    INCORRECT: 'The answer equals no reference.',
    NO_ANSWER: 'No answer could be read from the reply.',
    TRUNCATED: 'The token or turn limit came before an answer.',
    REJECTED: 'The endpoint refuses this one prompt for good: too long, or filtered.',
  },
);

@ObjectType({ description: 'How often an outcome occurred.' })
export class OutcomeCount {
  @NonNull(() => OutcomeEnum, 'The outcome.')
  outcome!: Outcome;

  @NonNull(() => Int, 'The results that had it.')
  count!: number;

  @NonNull(() => Float, 'Their share of all results.')
  share!: number;
}

/** Every outcome, with zeros for those that did not occur. */
export function countOutcomes(counts: Iterable<Pick<OutcomeCount, 'outcome' | 'count'>>): OutcomeCount[] {
  const sums = new Map(Object.values(OutcomeEnum).map((outcome) => [outcome, 0]));
  let total = 0;
  for (const { outcome, count } of counts) {
    sums.set(outcome, sums.get(outcome)! + count);
    total += count;
  }
  return [...sums].map(([outcome, count]) => ({ outcome, count, share: total && count / total }));
}
