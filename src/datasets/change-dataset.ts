import { IsNull } from 'typeorm';
import type { TeamContext } from '../platform/graphql/context.ts';
import { requireName } from '../platform/text.ts';
import { announceChange, nameTaken } from '../teams/named.ts';
import { Dataset, datasetScope } from './dataset.ts';
import type { UpdateDatasetInput } from './datasets.inputs.ts';
import { lockDatasetNames } from './import-dataset.ts';

export async function updateDataset(context: TeamContext, input: UpdateDatasetInput): Promise<Dataset> {
  const { id, teamId } = await datasetScope.requireOwn(context, 'id', input.id);
  const newName = input.name == null ? null : requireName(input.name);
  return context.database.transaction(async (transaction) => {
    const datasets = transaction.getRepository(Dataset);
    await lockDatasetNames(transaction, teamId);
    const { name } = await datasets.findOneByOrFail({ id });
    if (newName && newName !== name) {
      if (await datasets.existsBy({ teamId, name: newName, deletedAt: IsNull() })) throw nameTaken('dataset', newName);
      await datasets.update({ teamId, name }, { name: newName });
    }
    if (input.visibility) await datasets.update(id, { visibility: input.visibility });
    await announceChange(transaction, context);
    return datasets.findOneByOrFail({ id });
  });
}

export async function deleteDataset(context: TeamContext, datasetId: string): Promise<Dataset> {
  const { id } = await datasetScope.requireOwn(context, 'id', datasetId);
  await context.database.manager.update(Dataset, id, { deletedAt: new Date() });
  await announceChange(context.database, context);
  return context.database.manager.findOneByOrFail(Dataset, { id });
}
