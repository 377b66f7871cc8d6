import { type EntityManager, IsNull } from 'typeorm';
import { bulkTransaction } from '../platform/database/bulk.ts';
import { lock } from '../platform/database/database.ts';
import { invalid } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { requireName } from '../platform/text.ts';
import { announceChange } from '../teams/named.ts';
import { opaqueKeyMaker } from './conceal.ts';
import { Dataset, DATASET_PREFIX, datasetScope } from './dataset.ts';
import type { ImportDatasetInput } from './datasets.inputs.ts';
import { openSource } from './sources/open-source.ts';
import type { ExampleSource } from './sources/source.ts';
import { storeExamples } from './store-examples.ts';

export function lockDatasetNames(transaction: EntityManager, teamId: string): Promise<void> {
  return lock(transaction, `dataset names of ${teamId}`);
}

export function requireSameKind(newest: Dataset | null, kind: Dataset['kind']): void {
  if (newest && newest.kind !== kind)
    throw invalid(
      'name',
      `${newest.name} holds ${newest.kind}, so ${kind} cannot be its next version. Choose another name.`,
    );
}

/** Stores all of the examples as the next version of the name, or none. If the newest version equals them, returns that. */
export async function createDataset(
  context: TeamContext,
  input: Pick<ImportDatasetInput, 'name' | 'visibility' | 'answerType' | 'hideLabels'>,
  open: () => Promise<ExampleSource>,
): Promise<Dataset> {
  const { teamId } = context.caller;
  const { visibility } = input;
  const id = newId(DATASET_PREFIX);
  const name = requireName(input.name);
  const source = await open();
  // Copies and later versions stay hidden, so that no slip publishes the labels.
  const previous = await datasetScope.byName(context, name).orderBy('named.version', 'DESC').getOne();
  const hidesLabels = Boolean(input.hideLabels || source.hasHiddenLabels || previous?.hidesLabels);
  return bulkTransaction(context.database, async (transaction) => {
    const datasets = transaction.getRepository(Dataset);
    await transaction.query('SAVEPOINT empty');
    const contents = await storeExamples(
      transaction,
      id,
      source,
      input.answerType ?? null,
      hidesLabels ? opaqueKeyMaker(context) : null,
    );

    await lockDatasetNames(transaction, teamId);
    const newest = await datasets.findOne({ where: { teamId, name, deletedAt: IsNull() }, order: { version: 'DESC' } });
    requireSameKind(newest, contents.kind);
    if (
      newest?.digest === contents.digest &&
      newest.answerType === contents.answerType &&
      (newest.hidesLabels || !hidesLabels)
    ) {
      await transaction.query('ROLLBACK TO empty');
      // PRIVATE is also what a repeat that says nothing asks for, and that must not withdraw a dataset.
      if (visibility === 'PUBLIC') await datasets.update(newest.id, { visibility });
      await announceChange(transaction, context);
      return datasets.findOneByOrFail({ id: newest.id });
    }
    // Deleted versions count, so that a script that names one fails, and does not get other examples.
    const version = 1 + ((await datasets.maximum('version', { teamId, name })) ?? 0);
    await datasets.insert({ id, teamId, name, visibility, version, hidesLabels, ...contents });
    return datasets.findOneByOrFail({ id });
  });
}

export function importDataset(context: TeamContext, input: ImportDatasetInput): Promise<Dataset> {
  return createDataset(context, input, () => openSource(context, input));
}
