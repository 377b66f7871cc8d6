import { Args, Ctx, Query, Resolver } from 'type-graphql';
import { Access } from '../platform/graphql/access.ts';
import type { Context } from '../platform/graphql/context.ts';
import { Leaderboard, LeaderboardArgs, loadLeaderboard } from './leaderboard.ts';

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
}
