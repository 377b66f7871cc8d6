import { Int, ObjectType } from 'type-graphql';
import { isUniqueViolation, type Queryable } from '../platform/database/database.ts';
import { invalid, UserError } from '../platform/errors.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import { hashKey } from '../teams/api-key.ts';
import { createTeam } from '../teams/create-team.ts';
import { loadTeam, type Team } from '../teams/team.ts';
import { type Challenge, challengeScope } from './challenge.ts';
import type { JoinChallengeInput } from './challenges.inputs.ts';

@ObjectType({ description: 'How many submissions a team has left.' })
export class Quota {
  @NonNull(() => Int, 'Until midnight UTC, and within the total.')
  leftToday!: number;

  @NonNull(() => Int, 'Until the challenge closes.')
  leftInAll!: number;
}

export async function joinChallenge(
  context: Context,
  { invitationCode, teamName }: JoinChallengeInput,
): Promise<{ challenge: Challenge | null; team: Team | null; apiKey?: string }> {
  const { caller } = context;
  if ((teamName == null) === (caller === null)) {
    throw invalid(
      'teamName',
      caller
        ? 'Your key has a team already. Leave teamName out, or send no key.'
        : 'Give a teamName for your new team, or send the key of your team.',
    );
  }
  const joined = await context.database.transaction(async (transaction) => {
    const hash = hashKey(invitationCode.trim());
    const [invitation] = await transaction.query<{ challengeId: string }[]>(
      `SELECT challenge_id AS "challengeId" FROM invitation
       WHERE hash = $1 AND team_id IS NULL AND (SELECT closes_at FROM challenge WHERE id = challenge_id) > now() FOR UPDATE`,
      [hash],
    );
    if (!invitation)
      throw new UserError(
        'NOT_FOUND',
        'The code is not known, has been used, or is for a challenge that has closed. Ask the host for another.',
        ['input', 'invitationCode'],
      );
    const made = caller ? null : await createTeam(transaction, teamName!);
    const teamId = caller?.teamId ?? made!.team.id;
    await transaction
      .query('UPDATE invitation SET team_id = $2 WHERE hash = $1', [hash, teamId])
      .catch((error: unknown) => {
        throw isUniqueViolation(error)
          ? invalid('invitationCode', 'Your team has joined this challenge already. The code is still unused.')
          : error;
      });
    return { ...invitation, teamId, apiKey: made?.apiKey };
  });
  return {
    challenge: await challengeScope.visible(context, joined.challengeId),
    team: await loadTeam(context, joined.teamId),
    apiKey: joined.apiKey,
  };
}

/** Null for a team that has not joined. The host takes part too, so that it can enter a baseline. */
export async function quotaOf(database: Queryable, challenge: Challenge, teamId: string): Promise<Quota | null> {
  const [{ isMember, today, total }] = await database.query<[{ isMember: boolean; today: number; total: number }]>(
    `SELECT EXISTS (SELECT FROM invitation WHERE challenge_id = $1 AND team_id = $2) AS "isMember", count(*) AS total,
       count(*) FILTER (WHERE submission.created_at >= date_trunc('day', now(), 'UTC')) AS today
     FROM submission JOIN evaluation ON evaluation.id = evaluation_id
     WHERE challenge_id = $1 AND submission.team_id = $2 AND status NOT IN ('FAILED', 'CANCELLED')`,
    [challenge.id, teamId],
  );
  if (!isMember && teamId !== challenge.teamId) return null;
  const leftInAll = Math.max(challenge.totalQuota - total, 0);
  return { leftInAll, leftToday: Math.min(Math.max(challenge.dailyQuota - today, 0), leftInAll) };
}

export async function requireJoined(context: TeamContext, challengeId: string): Promise<Challenge> {
  const challenge = await challengeScope.require(context, 'challengeId', challengeId);
  if (await quotaOf(context.database, challenge, context.caller.teamId)) return challenge;
  throw new UserError('FORBIDDEN', 'Your team has not joined this challenge. Ask its host for an invitation code.', [
    'input',
    'challengeId',
  ]);
}
