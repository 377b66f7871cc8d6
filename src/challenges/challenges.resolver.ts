import { Arg, Args, Ctx, ID, Mutation, Query, Resolver, Root, Subscription } from 'type-graphql';
import { digestOf } from '../platform/digest.ts';
import { notFound } from '../platform/errors.ts';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst, PageArgs } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, Resolves, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { watch } from '../platform/graphql/watch.ts';
import { NamedListArgs } from '../teams/named.ts';
import { Team } from '../teams/team.ts';
import { Challenge, challengeScope, challengeTopic } from './challenge.ts';
import {
  CreateChallengeInput,
  CreateInvitationsInput,
  JoinChallengeInput,
  UpdateChallengeInput,
} from './challenges.inputs.ts';
import { createChallenge, createInvitations, updateChallenge } from './host-challenge.ts';
import { joinChallenge, Quota, quotaOf } from './participation.ts';
import { finalStandings, publicStandings, Standing } from './standings.ts';
import { Submission } from './submission.ts';

const ChallengeConnection = defineConnection(Challenge);
const SubmissionConnection = defineConnection(Submission);
const CreateChallengePayload = definePayload('createChallenge', { challenge: [() => Challenge, 'The new challenge.'] });
const UpdateChallengePayload = definePayload('updateChallenge', {
  challenge: [() => Challenge, 'The challenge as it now is.'],
});
const CreateInvitationsPayload = definePayload('createInvitations', {
  codes: [() => [String], 'They are shown here and never again.'],
});
const JoinChallengePayload = definePayload('joinChallenge', {
  challenge: [() => Challenge, 'What the code was for.'],
  team: [() => Team, 'The team that has joined.'],
  apiKey: [() => String, "A new team's key. It is shown here and never again."],
});

async function watchChallenge(context: Context, id: string): Promise<AsyncIterable<Challenge>> {
  const read = (): Promise<Challenge | null> => challengeScope.visible(context, id);
  if (!(await read())) throw notFound('id', 'challenge', id);
  const versionOf = async (challenge: Challenge): Promise<string> =>
    digestOf([challenge, await publicStandings(context, challenge)]);
  return watch(context, { topics: [challengeTopic(id)], read, versionOf });
}

@Resolver(() => Challenge)
export class ChallengesResolver {
  @Query(() => Challenge, { nullable: true, description: 'A challenge by name.' })
  @Access('anyone')
  challenge(
    @Arg('name', () => String, {
      description: "A bare name is one of the caller's team; `team/name` is another team's.",
    })
    name: string,
    @Ctx() context: Context,
  ): Promise<Challenge | null> {
    return challengeScope.byName(context, name).getOne();
  }

  @Query(() => ChallengeConnection, { description: 'All challenges, newest first.' })
  @Access('anyone')
  challenges(@Args(() => NamedListArgs) args: NamedListArgs, @Ctx() context: Context): Promise<Connection<Challenge>> {
    return newestFirst(args, challengeScope.list(context, args));
  }

  @Resolves(
    () => [Standing],
    "On the public part, best first. A team's score moves only when it is beaten by a paired standard error.",
  )
  leaderboard(@Root() challenge: Challenge, @Ctx() context: Context): Promise<Standing[]> {
    return publicStandings(context, challenge);
  }

  @ResolvesNullable(
    () => [Standing],
    'The same submissions on the private part. Null until it closes, but for its host.',
  )
  finalLeaderboard(@Root() challenge: Challenge, @Ctx() context: Context): Promise<Standing[] | null> {
    return finalStandings(context, challenge);
  }

  @ResolvesNullable(() => Quota, "What the caller's team has left. Null unless it has joined.")
  async quota(@Root() challenge: Challenge, @Ctx() { database, caller }: Context): Promise<Quota | null> {
    return caller && quotaOf(database, challenge, caller.teamId);
  }

  @Resolves(() => SubmissionConnection, "Those of the caller's team, or all for the host. Newest first.")
  submissions(
    @Root() { id, teamId }: Challenge,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { database, caller }: Context,
  ): Promise<Connection<Submission>> {
    const query = database.createQueryBuilder(Submission, 'submission').where({ challengeId: id });
    return newestFirst(page, caller?.teamId === teamId ? query : query.andWhere({ teamId: caller?.teamId ?? '' }));
  }

  @Mutation(() => CreateChallengePayload, { description: 'Publishes a dataset with hidden labels as a challenge.' })
  @Access('team')
  createChallenge(
    @Input(() => CreateChallengeInput) input: CreateChallengeInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ challenge: await createChallenge(context, input) }));
  }

  @Mutation(() => UpdateChallengePayload, { description: "Changes a challenge's words, dates or quotas." })
  @Access('team')
  updateChallenge(
    @Input(() => UpdateChallengeInput) input: UpdateChallengeInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ challenge: await updateChallenge(context, input) }));
  }

  @Mutation(() => CreateInvitationsPayload, { description: 'Makes codes that each admit one team to a challenge.' })
  @Access('team')
  createInvitations(
    @Input(() => CreateInvitationsInput) input: CreateInvitationsInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ codes: await createInvitations(context, input) }));
  }

  @Mutation(() => JoinChallengePayload, {
    description: 'Takes up an invitation. Without a key, it makes a team and its key.',
  })
  @Access('anyone')
  joinChallenge(@Input(() => JoinChallengeInput) input: JoinChallengeInput, @Ctx() context: Context): Promise<Payload> {
    return payload(() => joinChallenge(context, input));
  }

  @Subscription(() => Challenge, {
    description: 'Sends the challenge first, and again when its live leaderboard or its terms change.',
    subscribe: ({ context, args }) => watchChallenge(context as Context, args.id as string),
  })
  @Access('anyone')
  challengeUpdated(
    @Arg('id', () => ID, { description: 'Its id.' }) _id: string,
    @Root() challenge: Challenge,
  ): Challenge {
    return challenge;
  }
}
