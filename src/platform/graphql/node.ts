import { Arg, Ctx, ID, InterfaceType, Query, Resolver } from 'type-graphql';
import { Access } from './access.ts';
import type { Context } from './context.ts';
import { NonNull } from './decorators.ts';
import type { Load } from './loader.ts';

@InterfaceType({ description: 'An object that `node` can fetch by its id.' })
export abstract class Node {
  @NonNull(() => ID, 'Unique among objects of all types.')
  abstract readonly id: string;
}

/** For each id prefix, the function that loads such an object if the caller may see it. */
export type NodeLoaders = Record<string, Load<string, Node | null>>;

export function nodeResolver(loaders: NodeLoaders): new () => object {
  const byPrefix = new Map(Object.entries(loaders));

  @Resolver()
  class NodeResolver {
    @Query(() => Node, { nullable: true, description: 'Any object by its id. Null if the caller may not see it.' })
    @Access('anyone')
    async node(
      @Arg('id', () => ID, { description: "The object's id." }) id: string,
      @Ctx() context: Context,
    ): Promise<Node | null> {
      return byPrefix.get(id.split('_', 1)[0]!)?.(context, id) ?? null;
    }
  }
  return NodeResolver;
}
