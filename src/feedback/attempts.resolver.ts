import { Arg, Args, Ctx, ID, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql';
import { ERROR_TYPES, type ErrorType } from '../../evaluators/labels.ts';
import { ErrorTypeEnum } from '../datasets/attempt.ts';
import { Dataset, type TrajectoryFigures } from '../datasets/dataset.ts';
import { seesLabels } from '../datasets/label-policy.ts';
import { ActionErrorCount, countActionErrors } from '../evaluations/agent.ts';
import { Metric } from '../evaluations/metric.ts';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst, PageArgs } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, NonNull, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { collectAttempts } from './collect-attempts.ts';
import { Collection, ownCollection } from './collection.ts';
import { startCollection, StartCollectionInput } from './start-collection.ts';

@InputType({ description: 'Results to freeze as attempts.' })
class CollectAttemptsInput {
  @NonNull(() => String, 'The name of the dataset to make.')
  name!: string;

  @NonNull(() => [ID], 'Evaluations that you can see and that have succeeded.')
  evaluationIds!: string[];
}

@ObjectType({ description: "An agent's figures, worked out from stored trajectories." })
class TrajectoryStatistics implements Omit<TrajectoryFigures, 'tallies'> {
  @NonNull(() => Int, 'The attempts.')
  episodes!: number;

  @NonNull(() => Int, 'Their model turns in all.')
  modelTurns!: number;

  @NonNull(() => [Metric], "ACTION_ERROR_RATE and AVERAGE_TURNS, and the scorer's metrics where there are references.")
  metrics!: Metric[];

  @NonNull(() => [ActionErrorCount], 'The faulty actions by kind.')
  actionErrors!: ActionErrorCount[];
}

@ObjectType({ description: 'How often one type of error occurs.' })
class ErrorTypeCount {
  @NonNull(() => ErrorTypeEnum, 'The type.')
  type!: ErrorType;

  @NonNull(() => Int, 'The attempts that have it. One attempt may have several types.')
  count!: number;
}

@ObjectType({ description: "The error labels of a dataset's attempts." })
class ErrorStatistics {
  @NonNull(() => Int, 'The attempts of which it is known whether they have an error.')
  labelled!: number;

  @NonNull(() => Int, 'Those that have none.')
  errorFree!: number;

  @NonNull(() => [ErrorTypeCount], 'The types that occur.')
  byType!: ErrorTypeCount[];
}

const CollectionConnection = defineConnection(Collection);
const CollectAttemptsPayload = definePayload('collectAttempts', { dataset: [() => Dataset, 'The attempts.'] });
const StartCollectionPayload = definePayload('startCollection', {
  collection: [() => Collection, 'The queued collection.'],
});

@Resolver(() => Dataset)
export class AttemptsResolver {
  @ResolvesNullable(() => TrajectoryStatistics, "Null unless its attempts are an agent's.")
  trajectoryStatistics(@Root() dataset: Dataset, @Ctx() context: Context): TrajectoryStatistics | null {
    const figures = seesLabels(context, dataset) && dataset.statistics?.trajectories;
    return figures ? { ...figures, actionErrors: countActionErrors(figures.tallies) } : null;
  }

  @ResolvesNullable(
    () => ErrorStatistics,
    "Null unless the dataset's attempts carry error labels that the caller may see.",
  )
  errorStatistics(@Root() dataset: Dataset, @Ctx() context: Context): ErrorStatistics | null {
    const { statistics } = dataset;
    if (!statistics?.labelled || !seesLabels(context, dataset)) return null;
    const { labelled, errorFree, errorTypes } = statistics;
    return {
      labelled,
      errorFree,
      byType: ERROR_TYPES.flatMap((type) => (errorTypes[type] ? [{ type, count: errorTypes[type] }] : [])),
    };
  }

  @Query(() => Collection, { nullable: true, description: "One of the caller's collections." })
  @Access('team')
  collection(
    @Arg('id', () => ID, { description: 'Its id.' }) id: string,
    @Ctx() context: Context,
  ): Promise<Collection | null> {
    return ownCollection(context, id);
  }

  @Query(() => CollectionConnection, { description: "The caller's collections, newest first." })
  @Access('team')
  collections(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { database, caller }: TeamContext,
  ): Promise<Connection<Collection>> {
    return newestFirst(page, database.createQueryBuilder(Collection, 'collection').where({ teamId: caller.teamId }));
  }

  @Mutation(() => CollectAttemptsPayload, {
    description: 'Freezes the results of evaluations, with your feedback on them, as a dataset of ATTEMPTS.',
  })
  @Access('team')
  collectAttempts(
    @Input(() => CollectAttemptsInput) input: CollectAttemptsInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ dataset: await collectAttempts(context, input.name, input.evaluationIds) }));
  }

  @Mutation(() => StartCollectionPayload, {
    description: 'Runs one pass at each temperature, labels the attempts by the scorer, and freezes them as a dataset.',
  })
  @Access('team')
  startCollection(
    @Input(() => StartCollectionInput) input: StartCollectionInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ collection: await startCollection(context, input) }));
  }
}
