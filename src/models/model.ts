import { Ctx, Int, ObjectType } from 'type-graphql';
import { Column, Entity } from 'typeorm';
import { invalid } from '../platform/errors.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { Named, Scope } from '../teams/named.ts';
import { type CallableSource, EndpointSource, ExternalSource, HubSource, type ModelSource } from './source.ts';

export const MODEL_PREFIX = 'model';

export const ModelKind = defineEnum<ModelSource['kind']>('ModelKind', 'Where a model runs.', {
  ENDPOINT: "On a server that speaks OpenAI's chat protocol.",
  HUB: "On one of the service's runners.",
  EXTERNAL: 'Elsewhere. Its team submits its predictions.',
});

@Entity('model')
@ObjectType({ implements: Node, description: 'Something that answers questions. Only its own team may run it.' })
export class Model extends Named {
  @Column('jsonb')
  source!: ModelSource;

  /** The endpoint's key or the hub's token, encrypted. */
  @Column('bytea', { nullable: true })
  sealedSecret!: Buffer | null;

  @Column('integer')
  @NonNull(() => Int, 'Raised when another model may stand behind the endpoint. Each has its own cache and ranks.')
  revision!: number;

  @Column('integer')
  @NonNull(() => Int, 'The most calls that are made to it at once, by all workers together.')
  maxConcurrency!: number;

  @NonNull(() => ModelKind, 'Where it runs.')
  kind(): ModelSource['kind'] {
    return this.source.kind;
  }

  @Nullable(() => EndpointSource, 'Its endpoint. Only its own team sees this.')
  endpoint(@Ctx() { caller }: Context): EndpointSource | null {
    return this.source.kind === 'ENDPOINT' && caller?.teamId === this.teamId ? this.source : null;
  }

  @Nullable(() => HubSource, 'Its weights. Only its own team sees this.')
  hub(@Ctx() { caller }: Context): HubSource | null {
    return this.source.kind === 'HUB' && caller?.teamId === this.teamId ? this.source : null;
  }

  @Nullable(() => ExternalSource, 'For an EXTERNAL model, what is known of it.')
  external(): ExternalSource | null {
    return this.source.kind === 'EXTERNAL' ? this.source : null;
  }
}

export type CallableModel = Model & { source: CallableSource };

export const modelScope = new Scope(Model, 'model');

/** One of the caller's models that the service can call. */
export async function requireCallable(context: TeamContext, field: string, id: string): Promise<CallableModel> {
  const model = await modelScope.requireOwn(context, field, id);
  if (model.source.kind !== 'EXTERNAL') return model as CallableModel;
  throw invalid(field, `${model.name} is an external model, which the service cannot call. Use submitPredictions.`);
}
