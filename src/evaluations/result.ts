import { Arg, Float, ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import { type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import type { EpisodeScore } from '../../evaluators/score-episode.ts';
import { Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { childId } from '../platform/ids.ts';
import { MetricNameEnum, OutcomeEnum } from './metric.ts';

export const RESULT_PREFIX = 'result';

/** Its row also holds the episode, which is large and read only on demand, and the digests of its generations. */
@Entity('result')
@ObjectType({ implements: Node, description: 'One example of an evaluation.' })
export class Result {
  @PrimaryColumn('text')
  evaluationId!: string;

  /** The example's position in its dataset. */
  @PrimaryColumn('integer')
  position!: number;

  @Column('text')
  @Nullable(() => OutcomeEnum, 'How it ended.')
  outcome!: Outcome;

  @Column('text', { nullable: true })
  @Nullable(() => String, 'As extracted from the output.')
  answer!: string | null;

  @Column('json')
  observations!: EpisodeScore['observations'];

  @Column('json', { nullable: true })
  tallies!: EpisodeScore['tallies'];

  get id(): string {
    return childId(RESULT_PREFIX, this.evaluationId, this.position);
  }

  @Nullable(() => Float, "This example's own score. Null where the metric does not apply to it.")
  score(@Arg('metric', () => MetricNameEnum, { description: 'Which score.' }) metric: MetricName): number | null {
    return scoreOf(this.observations, metric);
  }
}

/** Null also for a metric that gives no example a score of its own. */
export function scoreOf(observations: EpisodeScore['observations'], metric: MetricName): number | null {
  const [numerator, denominator] = observations[metric] ?? [0, 0];
  return denominator > 0 && !metrics[metric].linearize ? numerator / denominator : null;
}
