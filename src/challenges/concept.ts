import type { Concept } from '../platform/concept.ts';
import { Challenge, CHALLENGE_PREFIX, challengeScope } from './challenge.ts';
import { ChallengesResolver } from './challenges.resolver.ts';
import { Submission, SUBMISSION_PREFIX, visibleSubmission } from './submission.ts';
import { SubmissionsResolver } from './submissions.resolver.ts';

export const challenges: Concept = {
  entities: [Challenge, Submission],
  resolvers: [ChallengesResolver, SubmissionsResolver],
  nodes: { [CHALLENGE_PREFIX]: challengeScope.visible, [SUBMISSION_PREFIX]: visibleSubmission },
};
