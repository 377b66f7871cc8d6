import { Ctx, Float, GraphQLISODateTime, ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { uncheckedEvaluation } from '../evaluations/evaluation-scope.ts';
import type { Evaluation } from '../evaluations/evaluation.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { Node } from '../platform/graphql/node.ts';
import { Progress, RunStatus } from '../platform/run-status.ts';
import { loadTeam, Team } from '../teams/team.ts';
import { challengeScope } from './challenge.ts';

export const SUBMISSION_PREFIX = 'submission';

/** It wraps an evaluation that nobody may see, and shows of it only what depends on no label, and the Ladder's score. */
@Entity('submission')
@ObjectType({
  implements: Node,
  description: "One entry of a team into a challenge. Its team and the challenge's host see it.",
})
export class Submission {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  challengeId!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  evaluationId!: string;

  @Column('text')
  @NonNull(() => String, 'What its team calls it. The leaderboard shows this.')
  name!: string;

  @Column('text', { nullable: true })
  idempotencyKey!: string | null;

  @Column('boolean', { nullable: true })
  @Nullable(
    () => Boolean,
    "Whether it beat its team's best by a paired standard error, and so took its place. Null until it is scored.",
  )
  improved!: boolean | null;

  @Column('double precision', { nullable: true })
  @Nullable(() => Float, "Its team's public score after it: its own if it improved, and otherwise the one before.")
  publicScore!: number | null;

  /** Whether it is the one that stands for its team. */
  @Column('boolean')
  isBest!: boolean;

  @Column('timestamptz')
  @NonNull(() => GraphQLISODateTime, 'When it was made.')
  createdAt!: Date;

  @NonNull(() => Team, 'Whose it is.')
  team(@Ctx() context: Context): Promise<Team | null> {
    return loadTeam(context, this.teamId);
  }

  @NonNull(() => RunStatus, 'One that is FAILED or CANCELLED costs no quota.')
  async status(@Ctx() context: Context): Promise<RunStatus> {
    const { status } = await this.evaluation(context);
    return status === 'SUCCEEDED' && this.improved === null ? 'RUNNING' : status;
  }

  @Nullable(() => String, "Why it is queued, paused or failed. It may quote the endpoint, so it is its team's alone.")
  async statusReason(@Ctx() context: Context): Promise<string | null> {
    return context.caller?.teamId === this.teamId ? (await this.evaluation(context)).reason : null;
  }

  @NonNull(() => Progress, 'In examples.')
  async progress(@Ctx() context: Context): Promise<Progress> {
    const { done, total } = await this.evaluation(context);
    return { done, total };
  }

  async evaluation(context: Context): Promise<Evaluation> {
    return (await uncheckedEvaluation(context, this.evaluationId))!;
  }
}

const uncheckedSubmission = entityLoader(Submission);

export async function visibleSubmission(context: Context, id: string): Promise<Submission | null> {
  const submission = await uncheckedSubmission(context, id);
  const challenge = submission && (await challengeScope.unchecked(context, submission.challengeId));
  return challenge && [submission.teamId, challenge.teamId].includes(context.caller?.teamId ?? '') ? submission : null;
}
