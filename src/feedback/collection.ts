import { Ctx, Float, Int, ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Dataset, datasetScope } from '../datasets/dataset.ts';
import { uncheckedEvaluation } from '../evaluations/evaluation-scope.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { OUTCOMES, uncheckedVector } from '../evaluations/vectors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { Node } from '../platform/graphql/node.ts';
import { Progress, RunStatus } from '../platform/run-status.ts';

export const COLLECTION_PREFIX = 'collection';

@ObjectType({ description: 'One pass over the questions, and what it added.' })
class CollectionPass {
  @NonNull(() => Evaluation, 'The pass. Cancel or resume it as any evaluation.')
  evaluation!: Evaluation;

  @NonNull(() => Float, 'Its temperature.')
  temperature!: number;

  @Nullable(() => Int, 'The questions that this or an earlier pass solved. Null until they have all succeeded.')
  solvedSoFar!: number | null;

  @Nullable(() => Float, 'The share of all questions that it was the first to solve.')
  addedShare!: number | null;
}

/** The first of these that any pass has is the collection's. */
const PRESSING: RunStatus[] = ['FAILED', 'CANCELLED', 'PAUSED', 'RUNNING', 'QUEUED'];

@Entity('collection')
@ObjectType({
  implements: Node,
  description: 'Passes of one model over one dataset at several temperatures, which end in a dataset of attempts.',
})
export class Collection {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  @NonNull(() => String, 'The name of the dataset that it makes.')
  name!: string;

  @Column('text', { array: true })
  evaluationIds!: string[];

  @Column('text', { nullable: true })
  datasetId!: string | null;

  /** Why the dataset could not be made. */
  @Column('text', { nullable: true })
  failure!: string | null;

  @Nullable(() => Dataset, 'The attempts of all passes, once it has succeeded.')
  async dataset(@Ctx() context: Context): Promise<Dataset | null> {
    return this.datasetId === null ? null : datasetScope.linked(context, this.datasetId);
  }

  @NonNull(() => RunStatus, 'That of its least advanced pass, until the dataset is made.')
  async status(@Ctx() context: Context): Promise<RunStatus> {
    if (this.datasetId || this.failure) return this.datasetId ? 'SUCCEEDED' : 'FAILED';
    const statuses = (await this.evaluations(context)).map(({ status }) => status);
    return PRESSING.find((status) => statuses.includes(status)) ?? 'RUNNING';
  }

  @Nullable(() => String, 'Why it or one of its passes is queued, paused or failed.')
  async statusReason(@Ctx() context: Context): Promise<string | null> {
    return this.failure ?? (await this.evaluations(context)).find(({ reason }) => reason)?.reason ?? null;
  }

  @NonNull(() => Progress, 'In attempts.')
  async progress(@Ctx() context: Context): Promise<Progress> {
    const passes = await this.evaluations(context);
    return { done: passes.reduce((sum, { done }) => sum + done, 0), total: passes.length * passes[0]!.total };
  }

  @NonNull(() => [CollectionPass], 'In order, with the yield of each.')
  async passes(@Ctx() context: Context): Promise<CollectionPass[]> {
    const evaluations = await this.evaluations(context);
    const vectors = await Promise.all(
      evaluations.map(async ({ id, metrics }) => metrics[0] && uncheckedVector(context, [id, metrics[0].name])),
    );
    const solved = new Set<number>();
    return evaluations.map((evaluation, index) => {
      const before = solved.size;
      vectors[index]?.outcomes.forEach((outcome, slot) => OUTCOMES[outcome] === 'CORRECT' && solved.add(slot));
      const isKnown = vectors.slice(0, index + 1).every(Boolean);
      return {
        evaluation,
        temperature: evaluation.settings!.sampling.temperature,
        solvedSoFar: isKnown ? solved.size : null,
        addedShare: isKnown ? (solved.size - before) / evaluation.total : null,
      };
    });
  }

  evaluations(context: Context): Promise<Evaluation[]> {
    return Promise.all(this.evaluationIds.map(async (id) => (await uncheckedEvaluation(context, id))!));
  }
}

const uncheckedCollection = entityLoader(Collection);

export async function ownCollection(context: Context, id: string): Promise<Collection | null> {
  const collection = await uncheckedCollection(context, id);
  return collection && collection.teamId === context.caller?.teamId ? collection : null;
}
