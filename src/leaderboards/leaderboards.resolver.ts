import { Args, Ctx, ID, InputType, Mutation, ObjectType, Query, Resolver, Root, Subscription } from 'type-graphql';
import { isShare } from '../../evaluators/metrics/measure.ts';
import { METRIC_NAMES, type MetricName, metrics } from '../../evaluators/metrics/registry.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import { Rescoring } from '../evaluations/rescoring/rescoring.ts';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, NonNull } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { NamedListArgs } from '../teams/named.ts';
import { Comparison, ComparisonArgs, loadComparison } from './comparison.ts';
import { listLeaderboards, loadLeaderboard, watchLeaderboard } from './find-leaderboards.ts';
import { Leaderboard, LeaderboardArgs } from './leaderboard.ts';
import { rescoreLeaderboard } from './rescore-leaderboard.ts';

@ObjectType({ description: 'How to read a metric.' })
class MetricDefinition {
  @NonNull(() => MetricNameEnum, 'The metric.')
  name!: MetricName;

  @NonNull(() => String, 'What its value means.')
  meaning!: string;

  @NonNull(() => Boolean, 'Its direction.')
  higherIsBetter!: boolean;

  @NonNull(() => Boolean, 'Whether it is a share of 1, to be shown as a percentage.')
  isShare!: boolean;
}

@InputType({ description: 'A leaderboard to bring to the present scorer version.' })
class RescoreLeaderboardInput {
  @NonNull(() => [ID], "Its datasets. On your own, every evaluation that you see is re-scored; on others', yours are.")
  datasetIds!: string[];
}

const LeaderboardConnection = defineConnection(Leaderboard);
const RescoreLeaderboardPayload = definePayload('rescoreLeaderboard', {
  rescorings: [() => [Rescoring], 'One for each evaluation that had another scorer version.'],
});

@Resolver()
export class LeaderboardsResolver {
  @Query(() => Leaderboard, {
    nullable: true,
    description:
      'Ranks what is comparable on these datasets, by the mean of `metric` over them. Null if one cannot be seen.',
  })
  @Access('anyone')
  leaderboard(
    @Args(() => LeaderboardArgs) args: LeaderboardArgs,
    @Ctx() context: Context,
  ): Promise<Leaderboard | null> {
    return loadLeaderboard(context, args);
  }

  @Query(() => LeaderboardConnection, {
    description:
      'A leaderboard for each dataset on which the caller sees a finished evaluation. The filters apply to the dataset.',
  })
  @Access('anyone')
  leaderboards(
    @Args(() => NamedListArgs) args: NamedListArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Leaderboard>> {
    return listLeaderboards(context, args);
  }

  @Query(() => Comparison, {
    nullable: true,
    description: 'A paired test on the examples that both evaluations cover. Null if one cannot be seen.',
  })
  @Access('anyone')
  comparison(@Args(() => ComparisonArgs) args: ComparisonArgs, @Ctx() context: Context): Promise<Comparison | null> {
    return loadComparison(context, args);
  }

  @Query(() => [MetricDefinition], { description: "Each metric's meaning and direction." })
  @Access('anyone')
  metricDefinitions(): MetricDefinition[] {
    return METRIC_NAMES.map((name) => ({ name, ...metrics[name], isShare: isShare(name) }));
  }

  @Mutation(() => RescoreLeaderboardPayload, {
    description: 'Re-scores the evaluations that have another scorer version. No model is called.',
  })
  @Access('team')
  rescoreLeaderboard(
    @Input(() => RescoreLeaderboardInput) input: RescoreLeaderboardInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ rescorings: await rescoreLeaderboard(context, input.datasetIds) }));
  }

  @Subscription(() => Leaderboard, {
    description: 'Sends the present leaderboard first, and again when an evaluation on it starts, ends or leaves.',
    subscribe: ({ context, args }) => watchLeaderboard(context as Context, args as LeaderboardArgs),
  })
  @Access('anyone')
  leaderboardUpdated(
    @Args(() => LeaderboardArgs) _args: LeaderboardArgs,
    @Root() leaderboard: Leaderboard,
  ): Leaderboard {
    return leaderboard;
  }
}
