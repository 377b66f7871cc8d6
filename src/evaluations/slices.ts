import { ObjectType } from 'type-graphql';
import { select } from '../../evaluators/statistics/observations.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { positionsByTag } from '../datasets/tags.ts';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import type { Evaluation } from './evaluation.ts';
import { Metric } from './metric.ts';
import { measure } from './summarize.ts';
import { slotsOf, uncheckedVector } from './vectors.ts';

@ObjectType({ description: "An evaluation's metrics on the examples with one value of a tag." })
export class Slice {
  @NonNull(() => String, "The tag's value.")
  value!: string;

  @NonNull(() => [Metric], 'The metrics on those examples.')
  metrics!: Metric[];
}

export async function slicesOf(context: Context, evaluation: Evaluation, tag: string): Promise<Slice[]> {
  if (evaluation.metrics.length === 0 || !(await datasetScope.linked(context, evaluation.datasetId))) return [];
  const groups = await positionsByTag(context.database, evaluation.datasetId, tag);
  const vectors = await Promise.all(
    evaluation.metrics.map(({ name }) => uncheckedVector(context, [evaluation.id, name])),
  );
  return groups.flatMap(({ value, positions }) => {
    const slots = slotsOf(vectors[0]!, positions);
    const metrics = evaluation.metrics.flatMap(
      ({ name }, index) => measure(name, [{ runs: [select(vectors[index]!, slots)] }]) ?? [],
    );
    return metrics.length > 0 ? [{ value, metrics }] : [];
  });
}
