import { InputType, Float, ID, Int } from 'type-graphql';
import { datasetScope } from '../datasets/dataset.ts';
import { requireSameKind } from '../datasets/import-dataset.ts';
import { requireLabels } from '../datasets/label-policy.ts';
import { insertEvaluation } from '../evaluations/create-evaluation.ts';
import { StrategyInput } from '../evaluations/evaluations.inputs.ts';
import { planEvaluation } from '../evaluations/start-evaluation.ts';
import { invalid, requireBetween, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { newId } from '../platform/ids.ts';
import type { Platform } from '../platform/platform.ts';
import { type JobHandler, JobKind } from '../platform/queue/job.ts';
import { requireName } from '../platform/text.ts';
import { collectAttempts } from './collect-attempts.ts';
import { Collection, COLLECTION_PREFIX } from './collection.ts';

const MAX_PASSES = 20;

@InputType({ description: 'Attempts to collect.' })
export class StartCollectionInput {
  @NonNull(() => String, 'The name of the dataset to make.')
  name!: string;

  @NonNull(() => ID, 'The questions.')
  datasetId!: string;

  @NonNull(() => ID, 'One of your models.')
  modelId!: string;

  @Nullable(() => StrategyInput, 'By default chain of thought.')
  strategy?: StrategyInput | null;

  @NonNull(() => [Float], 'One pass at each.', [0.2, 0.5, 0.7])
  temperatures!: number[];

  @Nullable(() => Int, "For each reply. By default the strategy's own.")
  maxTokens?: number | null;

  @Nullable(() => ID, 'For OPEN answers, one of your models to judge them.')
  judgeModelId?: string | null;

  @NonNull(() => Int, 'Seeds the sample of questions and the first pass. Each further pass takes the next seed.', 0)
  seed!: number;

  @Nullable(() => Int, 'A seeded sample of this many questions.')
  limit?: number | null;
}

const freezeJob = new JobKind<{ collectionId: string }>('freeze_collection');

export async function startCollection(context: TeamContext, input: StartCollectionInput): Promise<Collection> {
  const { datasetId, modelId, strategy, temperatures, maxTokens, judgeModelId, seed, limit } = input;
  const id = newId(COLLECTION_PREFIX);
  const name = requireName(input.name);
  if (temperatures.length === 0 || temperatures.length > MAX_PASSES)
    throw invalid('temperatures', `Give 1 to ${MAX_PASSES} temperatures.`);
  for (const temperature of temperatures) requireBetween('temperatures', temperature, 0, 2);
  requireSameKind(await datasetScope.byName(context, name).orderBy('named.version', 'DESC').getOne(), 'ATTEMPTS');
  const dataset = await requireLabels(context, 'datasetId', datasetId);
  if (dataset.kind !== 'QUESTIONS')
    throw invalid('datasetId', `${dataset.name} holds attempts already. Give a dataset of questions.`);
  const shared = { modelId, strategy, judgeModelId, limit, limitSeed: seed };
  const plans = await Promise.all(
    temperatures.map((temperature, pass) =>
      planEvaluation(context, dataset, { ...shared, seed: (seed + pass) | 0, sampling: { temperature, maxTokens } }),
    ),
  );
  return context.database.transaction(async (transaction) => {
    const followUp = freezeJob.later({ collectionId: id }, { key: id, queue: id });
    const evaluationIds: string[] = [];
    // All passes take the first one's shots, so that they differ in temperature alone.
    for (const plan of plans)
      evaluationIds.push(
        await insertEvaluation(context, transaction, { ...plan, prompt: plans[0]!.prompt }, { followUp }),
      );
    await transaction.insert(Collection, { id, teamId: context.caller.teamId, name, evaluationIds });
    return transaction.findOneByOrFail(Collection, { id });
  });
}

/** Runs after each pass, and makes the dataset after the last. */
export function freezeCollectionHandler(platform: Platform): JobHandler {
  return freezeJob.handledBy(async ({ collectionId: id }, job) => {
    const collection = await platform.database.manager.findOneByOrFail(Collection, { id });
    const context: TeamContext = {
      ...platform,
      caller: { teamId: collection.teamId, isOperator: false, keyId: '' },
      loaders: new Map(),
    };
    if (collection.datasetId || (await collection.evaluations(context)).some(({ status }) => status !== 'SUCCEEDED'))
      return;
    const outcome = await collectAttempts(context, collection.name, collection.evaluationIds).then(
      (dataset) => ({ datasetId: dataset.id }),
      (error: unknown) => {
        if (error instanceof UserError) return { failure: error.message };
        if (job.attempt < 4) throw error;
        platform.logger.error({ err: error, collectionId: id }, 'A collection failed');
        return {
          failure: 'The service could not make the dataset. The passes are whole: call collectAttempts on them.',
        };
      },
    );
    await job.write((transaction) => transaction.update(Collection, id, outcome));
  });
}
