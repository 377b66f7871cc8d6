import { Ctx, Float, GraphQLISODateTime, Int, ObjectType } from 'type-graphql';
import { released } from '../../evaluators/ladder.ts';
import { forStatistics, measure } from '../../evaluators/metrics/measure.ts';
import { metrics } from '../../evaluators/metrics/registry.ts';
import { rankRanges } from '../../evaluators/statistics/ranks.ts';
import { uncheckedVector } from '../evaluations/vectors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { loadTeam, Team } from '../teams/team.ts';
import type { Challenge } from './challenge.ts';
import { Parts } from './parts.ts';
import { Submission } from './submission.ts';

@ObjectType({ description: "A team's place in a challenge, by the last submission that improved its score." })
export class Standing {
  submission!: Submission;

  @NonNull(() => Int, 'From 1. Equal scores share a rank; the final ranking compares them before they are rounded.')
  rank!: number;

  @Nullable(() => Int, 'In the final ranking, the best rank that paired tests cannot rule out.')
  bestRank?: number;

  @Nullable(() => Int, 'In the final ranking, the worst such rank.')
  worstRank?: number;

  @NonNull(() => Float, "Rounded to a multiple of 1 ÷ the number of the part's examples.")
  score!: number;

  @NonNull(() => Team, 'The team.')
  team(@Ctx() context: Context): Promise<Team | null> {
    return loadTeam(context, this.submission.teamId);
  }

  @NonNull(() => String, "The submission's name.")
  name(): string {
    return this.submission.name;
  }

  @NonNull(() => GraphQLISODateTime, 'When it was made.')
  submittedAt(): Date {
    return this.submission.createdAt;
  }
}

/** Oldest first, which is how teams of one rank are listed. */
function bestSubmissions({ database }: Context, challenge: Challenge): Promise<Submission[]> {
  return database.manager.find(Submission, {
    where: { challengeId: challenge.id, isBest: true },
    order: { id: 'ASC' },
  });
}

function byRank(standings: Partial<Standing>[]): Standing[] {
  return standings.map((standing) => Object.assign(new Standing(), standing)).sort((a, b) => a.rank - b.rank);
}

/** From the released scores alone, so that the order tells no more than they do. */
export async function publicStandings(context: Context, challenge: Challenge): Promise<Standing[]> {
  const submissions = await bestSubmissions(context, challenge);
  const rankOf = (score: number): number => 1 + submissions.filter(({ publicScore }) => publicScore! > score).length;
  return byRank(
    submissions.map((submission) => ({
      submission,
      score: submission.publicScore!,
      rank: rankOf(submission.publicScore!),
    })),
  );
}

/** Null until the challenge closes, but for its host. */
export async function finalStandings(context: Context, challenge: Challenge): Promise<Standing[] | null> {
  if (challenge.phase() !== 'CLOSED' && context.caller?.teamId !== challenge.teamId) return null;
  const { metric } = challenge;
  const [submissions, parts] = await Promise.all([
    bestSubmissions(context, challenge),
    Parts.of(context.database.manager, challenge),
  ]);
  const vectors = await Promise.all(
    submissions.map(({ evaluationId }) => uncheckedVector(context, [evaluationId, metric])),
  );
  const samples = vectors.map((vector) => [parts.private(vector!)]);
  const ranges = rankRanges(
    samples.map((sample) => forStatistics(metric, sample)),
    metrics[metric].estimand,
    true,
  );
  return byRank(
    submissions.map((submission, index) => {
      const count = vectors[index]!.positions.length - parts.publicCount;
      return { submission, ...ranges[index], score: released(measure(metric, samples[index]!)!.value, count) };
    }),
  );
}
