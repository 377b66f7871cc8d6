import { Initial1798900000000 } from './1798900000000-initial.ts';
import { PassageIndex1798910000000 } from './1798910000000-passage-index.ts';
import { FeedbackAndChallenges1798920000000 } from './1798920000000-feedback-and-challenges.ts';

/** In order. A migration that has reached main is never edited. */
export const migrations = [Initial1798900000000, PassageIndex1798910000000, FeedbackAndChallenges1798920000000];
