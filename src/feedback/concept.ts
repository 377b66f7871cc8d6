import type { Concept } from '../platform/concept.ts';
import { AttemptsResolver } from './attempts.resolver.ts';
import { Collection, COLLECTION_PREFIX, ownCollection } from './collection.ts';

export const feedback: Concept = {
  entities: [Collection],
  resolvers: [AttemptsResolver],
  nodes: { [COLLECTION_PREFIX]: ownCollection },
};
