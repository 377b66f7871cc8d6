import { type EntityManager, IsNull } from 'typeorm';
import { lock, POOL_SIZE } from '../platform/database/database.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { newId } from '../platform/ids.ts';
import { Slots } from '../platform/slots.ts';
import type { Visibility } from '../teams/named.ts';
import { Dataset, DATASET_PREFIX } from './dataset.ts';
import { type ExampleSource, storeExamples } from './store-examples.ts';

/** An import holds one connection and reads through another, so imports must not be able to fill the pool. */
const imports = new Slots(POOL_SIZE / 4);

export function lockDatasetNames(transaction: EntityManager, teamId: string): Promise<void> {
  return lock(transaction, `dataset names of ${teamId}`);
}

/** Stores all of the examples as the next version of `name`, or none. If the newest version equals them, returns that. */
export function createDataset(
  { database, caller: { teamId } }: TeamContext,
  { name, visibility }: { name: string; visibility: Visibility },
  source: ExampleSource,
): Promise<Dataset> {
  const id = newId(DATASET_PREFIX);
  return imports.run(() =>
    database.transaction(async (transaction) => {
      const datasets = transaction.getRepository(Dataset);
      await transaction.query('SAVEPOINT empty');
      const contents = await storeExamples(transaction, id, source);

      await lockDatasetNames(transaction, teamId);
      const newest = await datasets.findOne({
        where: { teamId, name, deletedAt: IsNull() },
        order: { version: 'DESC' },
      });
      if (newest?.digest === contents.digest && newest.answerType === contents.answerType) {
        await transaction.query('ROLLBACK TO empty');
        await datasets.update(newest.id, { visibility });
        return datasets.findOneByOrFail({ id: newest.id });
      }
      // Deleted versions count, so that a name and version never come to mean other examples.
      const version = 1 + ((await datasets.maximum('version', { teamId, name })) ?? 0);
      await datasets.insert({ id, teamId, name, visibility, version, kind: 'QUESTIONS', ...contents });
      return datasets.findOneByOrFail({ id });
    }),
  );
}
