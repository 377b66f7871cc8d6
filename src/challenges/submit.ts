import type { EntityManager } from 'typeorm';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { datasetScope, type QuestionDataset } from '../datasets/dataset.ts';
import { cancelById, resumeById } from '../evaluations/control-evaluation.ts';
import { insertEvaluation, type Plan, requireSameInput } from '../evaluations/create-evaluation.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { planPredictions } from '../evaluations/predictions/submit-predictions.ts';
import { planEvaluation } from '../evaluations/start-evaluation.ts';
import { externalModel } from '../models/register-model.ts';
import { bulkTransaction } from '../platform/database/bulk.ts';
import { digestOfOptions } from '../platform/digest.ts';
import { invalid, notFound, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import { newId } from '../platform/ids.ts';
import { requireName, requireText } from '../platform/text.ts';
import { Challenge, challengeScope } from './challenge.ts';
import type {
  ChallengeRunInput,
  CheckSubmissionInput,
  SubmissionSourceInput,
  SubmitToChallengeInput,
} from './challenges.inputs.ts';
import { climb, climbJob, lockEntrant } from './climb.ts';
import { quotaOf, requireJoined } from './participation.ts';
import { Submission, SUBMISSION_PREFIX, visibleSubmission } from './submission.ts';

const NEEDED: Partial<Record<MetricName, string>> = {
  FIRST_WRONG_STEP_F1: 'firstWrongStep',
  ERROR_TYPE_MACRO_F1: 'errorTypes',
  JUDGMENT_AUROC: 'errorProbability',
};

function lacking({ metric }: Challenge): UserError {
  return invalid(
    'entry',
    `The challenge ranks by ${metric}, which needs ${NEEDED[metric] ? `verdicts with ${NEEDED[metric]}` : 'another strategy'}.`,
  );
}

async function planRun(
  context: TeamContext,
  challenge: Challenge,
  dataset: QuestionDataset,
  run: ChallengeRunInput,
): Promise<Plan> {
  const needs = {
    firstWrongStep: challenge.metric === 'FIRST_WRONG_STEP_F1',
    errorTypes: challenge.metric === 'ERROR_TYPE_MACRO_F1',
  };
  const strategy = run.strategy ?? (dataset.kind === 'ATTEMPTS' ? { errorDetection: needs } : null);
  const asked = strategy?.errorDetection;
  const isFit =
    dataset.kind !== 'ATTEMPTS' ||
    (asked && (asked.firstWrongStep || !needs.firstWrongStep) && (asked.errorTypes || !needs.errorTypes));
  if (!isFit || challenge.metric === 'JUDGMENT_AUROC') throw lacking(challenge);
  return planEvaluation(context, dataset, { ...run, strategy });
}

async function planEntry(
  context: TeamContext,
  challenge: Challenge,
  { run, predictions }: SubmissionSourceInput,
): Promise<Plan> {
  const dataset = (await datasetScope.visible(context, challenge.datasetId)) as QuestionDataset | null;
  if (!dataset) throw invalid('challengeId', 'Its host has withdrawn its dataset.');
  return run
    ? planRun(context, challenge, dataset, run)
    : planPredictions(context, dataset, await externalModel(context, 'challenge predictions'), predictions!);
}

/** For predictions, which are scored at once, this also checks that they give what the metric needs. */
async function enter(
  context: TeamContext,
  transaction: EntityManager,
  challenge: Challenge,
  plan: Plan,
  submissionId: string,
  inputDigest: string | null = null,
): Promise<Evaluation> {
  const followUp = plan.isBulk ? null : climbJob.later({ submissionId }, { key: submissionId });
  const evaluation = await transaction.findOneByOrFail(Evaluation, {
    id: await insertEvaluation(context, transaction, plan, { followUp, inputDigest }),
  });
  if (plan.isBulk && !evaluation.metrics.some(({ name }) => name === challenge.metric)) throw lacking(challenge);
  return evaluation;
}

/** Those that tell only of what was submitted. Whether an answer can be read depends on its reference's type; a verdict's does not. */
function harmlessNotices({ notices }: Evaluation, { dataset }: Plan): Notice[] {
  const harmless = [
    'MISSING_PREDICTIONS',
    'UNREAD_COLUMNS',
    ...(dataset.kind === 'ATTEMPTS' ? ['SOME_NO_ANSWER', 'SOME_TRUNCATED'] : []),
  ];
  return notices.filter(({ code }) => harmless.includes(code));
}

/** Does all that submitting does, and then undoes it. */
export async function checkSubmission(
  context: TeamContext,
  { challengeId, predictions }: CheckSubmissionInput,
): Promise<Notice[]> {
  const challenge = await requireJoined(context, challengeId);
  if (challenge.phase() !== 'UPCOMING') requireOpen(challenge);
  const plan = await planEntry(context, challenge, { predictions });
  return bulkTransaction(context.database, async (transaction) => {
    await transaction.query('SAVEPOINT unchecked');
    const evaluation = await enter(context, transaction, challenge, plan, '');
    await transaction.query('ROLLBACK TO unchecked');
    return harmlessNotices(evaluation, plan);
  });
}

function requireOpen(challenge: Challenge): void {
  if (challenge.phase() === 'OPEN') return;
  const when =
    challenge.phase() === 'UPCOMING'
      ? `opens at ${challenge.opensAt.toISOString()}`
      : `closed at ${challenge.closesAt.toISOString()}`;
  throw new UserError('NOT_OPEN', `The challenge ${when}.`, ['input', 'challengeId']);
}

export async function submitToChallenge(
  context: TeamContext,
  input: SubmitToChallengeInput,
): Promise<{ submission: Submission; notices: Notice[] }> {
  const { teamId } = context.caller;
  const challenge = await requireJoined(context, input.challengeId);
  const name = requireName(input.name);
  const idempotencyKey = requireText('idempotencyKey', input.idempotencyKey ?? '', 255) || null;
  const plan = await planEntry(context, challenge, input.entry);
  const id = newId(SUBMISSION_PREFIX);

  return bulkTransaction(context.database, async (transaction) => {
    await lockEntrant(transaction, challenge.id, teamId);
    const earlier =
      idempotencyKey &&
      (await transaction.findOneBy(Submission, { challengeId: challenge.id, teamId, idempotencyKey }));
    if (earlier) {
      requireSameInput(
        (await transaction.findOneByOrFail(Evaluation, { id: earlier.evaluationId })).inputDigest,
        input,
      );
      return { submission: earlier, notices: [] };
    }
    requireOpen(await transaction.findOneByOrFail(Challenge, { id: challenge.id }));
    const { leftToday, leftInAll } = (await quotaOf(transaction, challenge, teamId))!;
    if (leftToday === 0) {
      const message =
        leftInAll === 0
          ? `Your team has used its whole quota of ${challenge.totalQuota}.`
          : `Your team has used today's quota of ${challenge.dailyQuota}. It is renewed at midnight UTC.`;
      throw new UserError('QUOTA_SPENT', message);
    }
    const evaluation = await enter(context, transaction, challenge, plan, id, digestOfOptions(input));
    await transaction.insert(Submission, {
      id,
      challengeId: challenge.id,
      teamId,
      evaluationId: evaluation.id,
      name,
      idempotencyKey,
      isBest: false,
      createdAt: new Date(),
    });
    if (plan.isBulk) await climb(transaction, id);
    return {
      submission: await transaction.findOneByOrFail(Submission, { id }),
      notices: harmlessNotices(evaluation, plan),
    };
  });
}

async function requireOwnSubmission(context: TeamContext, id: string): Promise<Submission> {
  const submission = await visibleSubmission(context, id);
  if (submission?.teamId !== context.caller.teamId) throw notFound('id', 'submission', id);
  return submission;
}

export async function cancelSubmission(context: TeamContext, id: string): Promise<Submission> {
  const submission = await requireOwnSubmission(context, id);
  await cancelById(context, submission.evaluationId);
  return submission;
}

/** Only from a pause: a cancelled or failed submission has given its quota back. */
export async function resumeSubmission(context: TeamContext, id: string): Promise<Submission> {
  const submission = await requireOwnSubmission(context, id);
  requireOpen((await challengeScope.unchecked(context, submission.challengeId))!);
  await resumeById(context, await submission.evaluation(context), { onlyIfPaused: true });
  return submission;
}
