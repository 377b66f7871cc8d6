import { createHash } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { scorerVersion } from '../../evaluators/score-episode.ts';
import type { Dataset } from '../datasets/dataset.ts';
import type { Model } from '../models/model.ts';
import { bulkTransaction } from '../platform/database/bulk.ts';
import { isUniqueViolation } from '../platform/database/database.ts';
import { notify } from '../platform/database/notifications.ts';
import { digestOfOptions } from '../platform/digest.ts';
import { UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { requireText } from '../platform/text.ts';
import { Evaluation, EVALUATION_PREFIX } from './evaluation.ts';
import { evaluationsTopic } from './status.ts';

export interface Plan extends Pick<Evaluation, 'settings' | 'prompt' | 'seed'> {
  dataset: Dataset;
  model: Model;
  /** The examples to cover, ascending. */
  positions: Int32Array;
  /** Whether `begin` does all of the work, and may take long. */
  isBulk?: boolean;
  /** Gives the new evaluation its work, in the transaction that creates it. */
  begin(transaction: EntityManager, evaluationId: string): Promise<void>;
}

export function allPositions({ exampleCount }: Dataset): Int32Array {
  return new Int32Array(exampleCount).map((_, position) => position);
}

function selectionDigest(positions: Int32Array): string {
  return createHash('sha256').update(positions).digest('hex');
}

/** Creates the planned evaluation, unless the input's idempotency key has done so already. */
export async function createEvaluation(
  { database, caller: { teamId } }: TeamContext,
  input: { idempotencyKey?: string | null },
  makePlan: () => Promise<Plan>,
): Promise<Evaluation> {
  const idempotencyKey = requireText('idempotencyKey', input.idempotencyKey ?? '', 255) || null;
  const inputDigest = digestOfOptions(input);

  async function earlier(): Promise<Evaluation | null> {
    const found = idempotencyKey ? await database.manager.findOneBy(Evaluation, { teamId, idempotencyKey }) : null;
    if (!found || found.inputDigest === inputDigest) return found;
    const message = `This idempotencyKey made ${found.id} from another input. Use a new key.`;
    throw new UserError('IDEMPOTENCY_KEY_REUSED', message, ['input', 'idempotencyKey']);
  }

  async function create(): Promise<Evaluation> {
    const plan = await makePlan();
    const { dataset, settings, prompt, seed, positions } = plan;
    const id = newId(EVALUATION_PREFIX);
    async function store(transaction: EntityManager): Promise<Evaluation> {
      await transaction.insert(Evaluation, {
        id,
        teamId,
        datasetId: dataset.id,
        modelId: plan.model.id,
        settings,
        prompt,
        seed,
        idempotencyKey,
        inputDigest,
        settingsDigest: digestOfOptions(settings),
        selectionDigest: selectionDigest(positions),
        scorerVersion: scorerVersion(dataset.answerType),
        status: 'QUEUED',
        total: positions.length,
      });
      await plan.begin(transaction, id);
      await notify(transaction, evaluationsTopic(dataset.id));
      return transaction.findOneByOrFail(Evaluation, { id });
    }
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
