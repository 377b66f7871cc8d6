import type { Concept } from '../platform/concept.ts';
import { Model, MODEL_PREFIX, modelScope } from './model.ts';
import { ModelsResolver } from './models.resolver.ts';

export const models: Concept = {
  entities: [Model],
  resolvers: [ModelsResolver],
  nodes: { [MODEL_PREFIX]: modelScope.visible },
};
