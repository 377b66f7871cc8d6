import { Ctx, Float, GraphQLISODateTime, Int, ObjectType } from 'type-graphql';
import { Column, Entity } from 'typeorm';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import type { Context } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { Named, Scope } from '../teams/named.ts';

export const CHALLENGE_PREFIX = 'challenge';

export const challengeTopic = (id: string): string => `standings of ${id}`;

const ChallengePhase = defineEnum('ChallengePhase', 'Where a challenge stands in time.', {
  UPCOMING: 'It takes no submissions yet.',
  OPEN: 'It takes submissions.',
  CLOSED: 'It takes no more, and its final ranking shows.',
});

@Entity('challenge')
@ObjectType({ implements: Node, description: 'A dataset with hidden labels, quotas and its own leaderboard.' })
export class Challenge extends Named {
  @Column('text')
  datasetId!: string;

  @Column('text')
  @NonNull(() => String, "The host's words.")
  description!: string;

  @Column('text')
  @NonNull(() => MetricNameEnum, 'What it ranks by.')
  metric!: MetricName;

  @Column('timestamptz')
  @NonNull(() => GraphQLISODateTime, 'When it starts to take submissions.')
  opensAt!: Date;

  @Column('timestamptz')
  @NonNull(() => GraphQLISODateTime, 'When it stops.')
  closesAt!: Date;

  @Column('integer')
  @NonNull(() => Int, 'Submissions for each team in a day, by UTC.')
  dailyQuota!: number;

  @Column('integer')
  @NonNull(() => Int, 'Submissions for each team in all.')
  totalQuota!: number;

  @Column('double precision')
  @NonNull(() => Float, 'The share of the examples behind the live leaderboard. Which they are is secret.')
  publicShare!: number;

  /** Those examples, ascending. */
  @Column('integer', { array: true, select: false })
  publicPositions!: number[];

  @Nullable(() => Dataset, 'The examples. Its `exportPath` downloads them without labels.')
  dataset(@Ctx() context: Context): Promise<Dataset | null> {
    return datasetScope.linked(context, this.datasetId);
  }

  @NonNull(() => ChallengePhase, 'Whether it takes submissions.')
  phase(): keyof typeof ChallengePhase {
    const now = new Date();
    return now < this.opensAt ? 'UPCOMING' : now < this.closesAt ? 'OPEN' : 'CLOSED';
  }
}

export const challengeScope = new Scope(Challenge, 'challenge');
