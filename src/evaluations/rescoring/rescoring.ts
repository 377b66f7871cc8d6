import { Arg, Float, GraphQLISODateTime, Int, ObjectType } from 'type-graphql';
import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';
import type { Outcome } from '../../../evaluators/answers/score-reply.ts';
import type { MetricName } from '../../../evaluators/metrics/registry.ts';
import type { EpisodeScore } from '../../../evaluators/score-episode.ts';
import { NonNull, Nullable } from '../../platform/graphql/decorators.ts';
import { Metric, MetricNameEnum, OutcomeEnum } from '../metric.ts';
import { scoreOf } from '../result.ts';

@Entity('rescoring')
@ObjectType({ description: "One reading of an evaluation's stored replies by another scorer, and what it changed." })
export class Rescoring {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  evaluationId!: string;

  @Column('integer')
  @NonNull(() => Int, 'The scorer version before.')
  fromVersion!: number;

  @Column('integer')
  @NonNull(() => Int, 'The scorer version after.')
  toVersion!: number;

  @Column('json')
  @NonNull(() => [Metric], "The evaluation's metrics before.")
  previousMetrics!: Metric[];

  @Column('integer')
  @NonNull(() => Int, 'The results whose answer, outcome or scores changed.')
  changedCount!: number;

  @CreateDateColumn({ type: 'timestamptz' })
  @NonNull(() => GraphQLISODateTime, 'When it was done.')
  createdAt!: Date;
}

@Entity('result_change')
@ObjectType({ description: 'A result that a re-scoring changed.' })
export class ResultChange {
  @PrimaryColumn('text')
  rescoringId!: string;

  @PrimaryColumn('integer')
  position!: number;

  @Column('text')
  evaluationId!: string;

  @Column('text')
  @NonNull(() => OutcomeEnum, 'Its outcome before.')
  previousOutcome!: Outcome;

  @Column('text', { nullable: true })
  @Nullable(() => String, 'Its extracted answer before.')
  previousAnswer!: string | null;

  @Column('json')
  previousObservations!: EpisodeScore['observations'];

  @Nullable(() => Float, 'Its own score before.')
  previousScore(
    @Arg('metric', () => MetricNameEnum, { description: 'Which score.' }) metric: MetricName,
  ): number | null {
    return scoreOf(this.previousObservations, metric);
  }
}
