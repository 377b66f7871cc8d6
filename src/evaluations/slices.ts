import { setImmediate } from 'node:timers/promises';
import { ObjectType } from 'type-graphql';
import { measure } from '../../evaluators/metrics/measure.ts';
import { select } from '../../evaluators/statistics/observations.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { positionsByTag } from '../datasets/tags.ts';
import { quote, UserError } from '../platform/errors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import type { Evaluation } from './evaluation.ts';
import { Metric, OutcomeCount } from './metric.ts';
import { outcomesAt, slotsOf, uncheckedVector } from './vectors.ts';

@ObjectType({ description: "An evaluation's metrics on the examples with one value of a tag." })
export class Slice {
  @NonNull(() => String, "The tag's value.")
  value!: string;

  @NonNull(() => [Metric], 'The metrics on those examples.')
  metrics!: Metric[];

  @NonNull(() => [OutcomeCount], 'How those examples ended.')
  outcomes!: OutcomeCount[];
}

export async function slicesOf(context: Context, evaluation: Evaluation, tag: string): Promise<Slice[]> {
  const dataset = await datasetScope.linked(context, evaluation.datasetId);
  if (evaluation.metrics.length === 0 || !dataset) return [];
  const groups = await positionsByTag(context.database, dataset.id, tag);
  if (groups.length === 0)
    throw new UserError('NOT_FOUND', `${dataset.name} has no tag ${quote(tag)}. Dataset.tags lists those that it has.`);
  const vectors = await Promise.all(
    evaluation.metrics.map(({ name }) => uncheckedVector(context, [evaluation.id, name])),
  );
  const slices: Slice[] = [];
  for (const { value, positions } of groups) {
    const slots = slotsOf(vectors[0]!, positions);
    const metrics = evaluation.metrics.flatMap(
      ({ name }, index) => measure(name, [{ runs: [select(vectors[index]!, slots)] }]) ?? [],
    );
    if (metrics.length > 0) slices.push({ value, metrics, outcomes: outcomesAt(vectors[0]!, slots) });
    // Each interval may be a bootstrap, and other requests must not wait for all of them.
    await setImmediate();
  }
  return slices;
}
