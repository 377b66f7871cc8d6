import { Args, Ctx, InputType, Mutation, ObjectType, Query, Resolver } from 'type-graphql';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst, PageArgs } from '../platform/graphql/connection.ts';
import type { Context } from '../platform/graphql/context.ts';
import { Input, NonNull } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { createTeam } from './create-team.ts';
import { loadTeam, Team } from './team.ts';

@ObjectType({ description: 'The holder of the key that the request came with.' })
class Viewer {
  @NonNull(() => Team, "The key's team.")
  team!: Team;

  @NonNull(() => Boolean, 'Whether it may create teams, and use private addresses and local paths.')
  isOperator!: boolean;
}

@InputType({ description: 'A new team.' })
class CreateTeamInput {
  @NonNull(() => String, 'A name that no other team has.')
  name!: string;
}

const TeamConnection = defineConnection(Team);
const CreateTeamPayload = definePayload('createTeam', {
  team: [() => Team, 'The new team.'],
  apiKey: [() => String, "The team's first key. It is shown here and never again."],
});

@Resolver()
export class TeamsResolver {
  @Query(() => Viewer, { nullable: true, description: 'Whose key this is. Null without a key.' })
  @Access('anyone')
  async viewer(@Ctx() context: Context): Promise<Viewer | null> {
    const team = context.caller && (await loadTeam(context, context.caller.teamId));
    return team && { team, isOperator: team.isOperator };
  }

  @Query(() => TeamConnection, { description: 'For the operator: all teams, newest first.' })
  @Access('operator')
  teams(@Args(() => PageArgs) page: PageArgs, @Ctx() { database }: Context): Promise<Connection<Team>> {
    return newestFirst(page, database.createQueryBuilder(Team, 'team'));
  }

  @Mutation(() => CreateTeamPayload, { description: 'For the operator: makes a team and its first key.' })
  @Access('operator')
  createTeam(@Input(() => CreateTeamInput) input: CreateTeamInput, @Ctx() context: Context): Promise<Payload> {
    return payload(() => context.database.transaction((transaction) => createTeam(transaction, input.name)));
  }
}
