import type { Concept } from '../platform/concept.ts';
import { AttemptsResolver } from './attempts.resolver.ts';
import { Collection, COLLECTION_PREFIX, ownCollection } from './collection.ts';
import { EvaluationFeedbackResolver, ResultFeedbackResolver } from './feedback.resolver.ts';
import { Feedback } from './feedback.ts';

export const feedback: Concept = {
  entities: [Collection, Feedback],
  resolvers: [AttemptsResolver, ResultFeedbackResolver, EvaluationFeedbackResolver],
  nodes: { [COLLECTION_PREFIX]: ownCollection },
};
