import type { EntityClass } from './database/database.ts';
import type { NodeLoaders } from './graphql/node.ts';
import type { ResolverClass } from './graphql/schema.ts';
import type { Routes } from './http/server.ts';

/** What one folder of `src` adds to the service. */
export interface Concept {
  entities?: EntityClass[];
  resolvers?: ResolverClass[];
  nodes?: NodeLoaders;
  routes?: Routes;
}
