import { randomBytes, randomInt } from 'node:crypto';
import { IsNull } from 'typeorm';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { measure } from '../../evaluators/metrics/measure.ts';
import { Totals } from '../../evaluators/metrics/totals.ts';
import { scoreEpisode } from '../../evaluators/score-episode.ts';
import { sampleIndexes } from '../../evaluators/statistics/random.ts';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { allExamples } from '../datasets/example-store.ts';
import { isUniqueViolation } from '../platform/database/database.ts';
import { notify } from '../platform/database/notifications.ts';
import { invalid, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { requireName, requireText } from '../platform/text.ts';
import { hashKey } from '../teams/api-key.ts';
import { announceChange, nameTaken } from '../teams/named.ts';
import { Challenge, CHALLENGE_PREFIX, challengeScope, challengeTopic } from './challenge.ts';
import type { CreateChallengeInput, CreateInvitationsInput, UpdateChallengeInput } from './challenges.inputs.ts';
import { Parts } from './parts.ts';

/** The first is the default. One verdict for all attempts would win on errors alone, or on clean ones alone. */
const RANKABLE: Record<Dataset['kind'], MetricName[]> = {
  ATTEMPTS: [
    'JUDGMENT_BALANCED_ACCURACY',
    'JUDGMENT_ACCURACY',
    'FIRST_WRONG_STEP_F1',
    'ERROR_TYPE_MACRO_F1',
    'JUDGMENT_AUROC',
  ],
  QUESTIONS: ['ACCURACY', 'EXACT_MATCH', 'F1'],
  PASSAGES: [],
};

type Terms = Pick<Challenge, 'description' | 'opensAt' | 'closesAt' | 'dailyQuota' | 'totalQuota'>;

function requireTerms({ description, opensAt, closesAt, dailyQuota, totalQuota }: Terms): Terms {
  return {
    description: requireText('description', description, 100_000),
    opensAt: opensAt < closesAt ? opensAt : closesAt,
    closesAt,
    dailyQuota: requireBetween('dailyQuota', dailyQuota, 1, 10_000),
    totalQuota: requireBetween('totalQuota', totalQuota, 1, 100_000),
  };
}

/** Scores an empty submission, so that no later one can lack a score for want of labels, which would tell of them. */
async function requireScorable(
  { database }: TeamContext,
  dataset: Dataset,
  metric: MetricName,
  parts: Parts,
): Promise<void> {
  const totals = new Totals(dataset.exampleCount);
  const empty = {
    messages: [],
    answerAt: null,
    ending: 'finished',
    detection: dataset.kind === 'ATTEMPTS' ? {} : undefined,
  } as const;
  for await (const examples of allExamples(database, dataset.id)) {
    for (const { content } of examples)
      totals.add(scoreEpisode(dataset.answerType!, content, { ...empty, messages: [] }));
  }
  const run = totals.observations.get(metric);
  if (run && [parts.public(run), parts.private(run)].every((sample) => measure(metric, [sample]))) return;
  throw invalid(
    'metric',
    `${dataset.name} lacks the labels for ${metric} in its public or its private part. Give more examples, or another metric.`,
  );
}

async function requireUnexposed({ database }: TeamContext, { teamId, digest }: Dataset): Promise<void> {
  const open = await database.manager.findOneBy(Dataset, {
    teamId,
    digest,
    hidesLabels: false,
    visibility: 'PUBLIC',
    deletedAt: IsNull(),
  });
  if (open)
    throw invalid('datasetId', `${open.name}#${open.version} shows the same labels to anyone. Withdraw it first.`);
}

/** A dataset keeps its first split, or one challenge's live scores would tell of another's private part. */
async function splitOf(
  { database }: TeamContext,
  dataset: Dataset,
  share: number,
): Promise<Pick<Challenge, 'publicShare' | 'publicPositions'>> {
  const last = await database
    .createQueryBuilder(Challenge, 'last')
    .addSelect('last.publicPositions')
    .where({ datasetId: dataset.id })
    .orderBy('last.id', 'DESC')
    .limit(1)
    .getOne();
  if (last && last.phase() !== 'CLOSED')
    throw invalid('datasetId', `The challenge ${last.name} uses this dataset. Wait until it has closed.`);
  if (last) return last;
  const count = Math.round(requireBetween('publicShare', share, 0.05, 0.95) * dataset.exampleCount);
  return {
    publicShare: share,
    publicPositions: sampleIndexes(dataset.exampleCount, count, randomInt(2 ** 32)).sort((a, b) => a - b),
  };
}

export async function createChallenge(context: TeamContext, input: CreateChallengeInput): Promise<Challenge> {
  const id = newId(CHALLENGE_PREFIX);
  const name = requireName(input.name);
  const dataset = await datasetScope.requireOwn(context, 'datasetId', input.datasetId);
  if (!dataset.hidesLabels) throw invalid('datasetId', `${dataset.name} shows its labels. Import it with hideLabels.`);
  if (dataset.kind === 'ATTEMPTS' && dataset.statistics?.labelled !== dataset.exampleCount)
    throw invalid('datasetId', `Every attempt of ${dataset.name} needs an error label.`);
  const rankable = RANKABLE[dataset.kind];
  const metric = input.metric ?? rankable[0]!;
  if (!rankable.includes(metric))
    throw invalid('metric', `A challenge on ${dataset.kind} ranks by one of ${rankable.join(', ')}.`);
  const opensAt = input.opensAt ?? new Date();
  if (input.closesAt <= opensAt)
    throw invalid('closesAt', 'closesAt must come after opensAt, which is now by default.');
  const terms = requireTerms({ ...input, opensAt });

  await requireUnexposed(context, dataset);
  const { publicShare, publicPositions } = await splitOf(context, dataset, input.publicShare);
  await requireScorable(context, dataset, metric, new Parts(publicPositions));
  return context.database.transaction(async (transaction) => {
    await transaction
      .insert(Challenge, {
        id,
        teamId: dataset.teamId,
        name,
        visibility: 'PUBLIC',
        datasetId: dataset.id,
        metric,
        publicShare,
        publicPositions,
        ...terms,
      })
      .catch((error: unknown) => {
        throw isUniqueViolation(error) ? nameTaken('challenge', name) : error;
      });
    await transaction.update(Dataset, dataset.id, { visibility: 'PUBLIC' });
    await announceChange(transaction, context);
    return transaction.findOneByOrFail(Challenge, { id });
  });
}

export async function updateChallenge(context: TeamContext, input: UpdateChallengeInput): Promise<Challenge> {
  const { id } = await challengeScope.requireOwn(context, 'id', input.id);
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value != null));
  return context.database.transaction(async (transaction) => {
    const challenge = await transaction.findOneOrFail(Challenge, {
      where: { id },
      lock: { mode: 'for_no_key_update' },
    });
    if (challenge.phase() === 'CLOSED')
      throw invalid('id', 'It has closed and shown its final ranking, so it cannot change.');
    const terms = requireTerms({
      ...challenge,
      ...given,
      ...(input.closesAt && input.closesAt < new Date() && { closesAt: new Date() }),
    });
    await transaction.update(Challenge, id, terms);
    await notify(transaction, challengeTopic(id));
    return Object.assign(challenge, terms);
  });
}

/** Only their hashes are kept. */
export async function createInvitations(
  context: TeamContext,
  { challengeId, count }: CreateInvitationsInput,
): Promise<string[]> {
  const { id } = await challengeScope.requireOwn(context, 'challengeId', challengeId);
  const codes = Array.from(
    { length: requireBetween('count', count, 1, 1000) },
    () => `invite_${randomBytes(16).toString('hex')}`,
  );
  await context.database.query('INSERT INTO invitation (hash, challenge_id) SELECT unnest($1::text[]), $2', [
    codes.map(hashKey),
    id,
  ]);
  return codes;
}
