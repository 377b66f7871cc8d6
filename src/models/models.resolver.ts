import { Arg, Args, ArgsType, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { Access } from '../platform/graphql/access.ts';
import { type Connection, defineConnection, newestFirst } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, Nullable } from '../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { NamedListArgs } from '../teams/named.ts';
import { deleteModel, updateModel } from './change-model.ts';
import { Model, ModelKind, modelScope } from './model.ts';
import { DeleteModelInput, RegisterModelInput, UpdateModelInput } from './models.inputs.ts';
import { registerModel } from './register-model.ts';

@ArgsType()
class ModelListArgs extends NamedListArgs {
  @Nullable(() => ModelKind, 'Only those of this kind.')
  kind?: keyof typeof ModelKind | null;
}

const ModelConnection = defineConnection(Model);
const RegisterModelPayload = definePayload('registerModel', { model: [() => Model, 'The new model.'] });
const UpdateModelPayload = definePayload('updateModel', { model: [() => Model, 'The model as it now is.'] });
const DeleteModelPayload = definePayload('deleteModel', { model: [() => Model, 'The deleted model.'] });

@Resolver()
export class ModelsResolver {
  @Query(() => Model, { nullable: true, description: 'A model by name.' })
  @Access('anyone')
  model(
    @Arg('name', () => String, {
      description: "A bare name is one of the caller's team; `team/name` is another team's.",
    })
    name: string,
    @Ctx() context: Context,
  ): Promise<Model | null> {
    return modelScope.byName(context, name).getOne();
  }

  @Query(() => ModelConnection, { description: "The caller's and the public models, newest first." })
  @Access('anyone')
  models(@Args(() => ModelListArgs) args: ModelListArgs, @Ctx() context: Context): Promise<Connection<Model>> {
    const query = modelScope.list(context, args);
    return newestFirst(
      args,
      args.kind ? query.andWhere(`named.source ->> 'kind' = :kind`, { kind: args.kind }) : query,
    );
  }

  @Mutation(() => RegisterModelPayload, {
    description: 'Adds a model to your team. Nothing is called or downloaded yet.',
  })
  @Access('team')
  registerModel(
    @Input(() => RegisterModelInput) input: RegisterModelInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ model: await registerModel(context, input) }));
  }

  @Mutation(() => UpdateModelPayload, {
    description: 'Renames, publishes or withdraws a model, or changes how it is reached.',
  })
  @Access('team')
  updateModel(@Input(() => UpdateModelInput) input: UpdateModelInput, @Ctx() context: TeamContext): Promise<Payload> {
    return payload(async () => ({ model: await updateModel(context, input) }));
  }

  @Mutation(() => DeleteModelPayload, {
    description:
      'Deletes a model and erases its key. Its evaluations stop, keep their results, and leave the leaderboards.',
  })
  @Access('team')
  deleteModel(@Input(() => DeleteModelInput) { id }: DeleteModelInput, @Ctx() context: TeamContext): Promise<Payload> {
    return payload(async () => ({ model: await deleteModel(context, id) }));
  }
}
