import { type GraphQLSchema, isInputObjectType } from 'graphql';
import { buildSchemaSync, type NonEmptyArray, type PubSub } from 'type-graphql';
import { enforceAccess } from './access.ts';

export type ResolverClass = new () => object;

export function buildSchema(resolvers: NonEmptyArray<ResolverClass>): GraphQLSchema {
  // TypeGraphQL asks for a PubSub even though each subscription brings its own stream.
  const schema = buildSchemaSync({ resolvers, validate: false, skipCheck: true, pubSub: {} as PubSub });
  // TypeGraphQL has no option for @oneOf.
  for (const type of Object.values(schema.getTypeMap())) {
    if (isInputObjectType(type) && type.extensions.oneOf) type.isOneOf = true;
  }
  enforceAccess(schema);
  return schema;
}
