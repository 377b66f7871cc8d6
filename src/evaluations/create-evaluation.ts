import { createHash } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { scorerVersion } from '../../evaluators/score-episode.ts';
import type { Dataset, QuestionDataset } from '../datasets/dataset.ts';
import type { Model } from '../models/model.ts';
import { bulkTransaction } from '../platform/database/bulk.ts';
import { isUniqueViolation } from '../platform/database/database.ts';
import { notify } from '../platform/database/notifications.ts';
import { digestOfOptions } from '../platform/digest.ts';
import { invalid, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { requireText } from '../platform/text.ts';
import { Evaluation, EVALUATION_PREFIX } from './evaluation.ts';
import { evaluationsTopic } from './status.ts';

export interface Plan extends Pick<Evaluation, 'settings' | 'prompt' | 'seed'> {
  dataset: QuestionDataset;
  model: Model;
  /** The examples to cover, ascending. */
  positions: Int32Array;
  /** Its tools' keys. */
  secrets?: Record<string, string>;
  /** Whether `begin` does all of the work, and may take long. */
  isBulk?: boolean;
  /** Gives the new evaluation its work, in the transaction that creates it. */
  begin(transaction: EntityManager, evaluationId: string): Promise<void>;
}

/** Every example, or for error detection those whose attempt is labelled. */
export function scorablePositions(
  { name, answerType, exampleCount, statistics }: Dataset,
  isDetection: boolean,
): Int32Array {
  if (isDetection && !statistics?.labelled) {
    throw invalid(
      'datasetId',
      `${name} has no attempts with error labels, and a wrong answer is not one. Give feedback and collect them, or choose a strategy that answers.`,
    );
  }
  if (!isDetection && answerType !== 'OPEN' && statistics?.withoutReferences) {
    throw invalid(
      'datasetId',
      `Some examples of ${name} have no reference, so no answer to them could be right. Leave them out.`,
    );
  }
  const some = isDetection && statistics?.labelledPositions;
  return some ? Int32Array.from(some) : new Int32Array(exampleCount).map((_, position) => position);
}

function selectionDigest(positions: Int32Array): string {
  return createHash('sha256').update(positions).digest('hex');
}

/** Returns its id. */
export async function insertEvaluation(
  { caller, sealer }: TeamContext,
  transaction: EntityManager,
  plan: Plan,
  extras: Partial<Pick<Evaluation, 'idempotencyKey' | 'inputDigest' | 'followUp'>>,
): Promise<string> {
  const { dataset, model, settings, prompt, seed, positions, secrets = {} } = plan;
  const id = newId(EVALUATION_PREFIX);
  await transaction.getRepository<object>(Evaluation).insert({
    id,
    teamId: caller.teamId,
    datasetId: dataset.id,
    modelId: model.id,
    settings,
    prompt,
    seed,
    settingsDigest: digestOfOptions(settings),
    selectionDigest: selectionDigest(positions),
    scorerVersion: scorerVersion(dataset.answerType),
    sealedSecrets: Object.keys(secrets).length > 0 ? sealer.seal(JSON.stringify(secrets), id) : null,
    status: 'QUEUED',
    total: positions.length,
    ...extras,
  } satisfies Partial<Evaluation>);
  await plan.begin(transaction, id);
  await notify(transaction, evaluationsTopic(dataset.id));
  return id;
}

export function requireSameInput(earlierDigest: string | null, input: object): void {
  if (earlierDigest === digestOfOptions(input)) return;
  throw new UserError('IDEMPOTENCY_KEY_REUSED', 'This idempotencyKey was used with another input. Use a new key.', [
    'input',
    'idempotencyKey',
  ]);
}

/** Creates the planned evaluation, unless the input's idempotency key has done so already. */
export async function createEvaluation(
  context: TeamContext,
  input: { idempotencyKey?: string | null },
  makePlan: () => Promise<Plan>,
): Promise<Evaluation> {
  const {
    database,
    caller: { teamId },
  } = context;
  const idempotencyKey = requireText('idempotencyKey', input.idempotencyKey ?? '', 255) || null;
  const inputDigest = digestOfOptions(input);

  async function earlier(): Promise<Evaluation | null> {
    const found = idempotencyKey ? await database.manager.findOneBy(Evaluation, { teamId, idempotencyKey }) : null;
    if (found) requireSameInput(found.inputDigest, input);
    return found;
  }

  async function create(): Promise<Evaluation> {
    const plan = await makePlan();
    const store = async (transaction: EntityManager): Promise<Evaluation> =>
      transaction.findOneByOrFail(Evaluation, {
        id: await insertEvaluation(context, transaction, plan, { idempotencyKey, inputDigest }),
      });
    return plan.isBulk ? bulkTransaction(database, store) : database.transaction(store);
  }

  try {
    return (await earlier()) ?? (await create());
  } catch (error) {
    const winner = isUniqueViolation(error) && (await earlier());
    if (winner) return winner;
    throw error;
  }
}
