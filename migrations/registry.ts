import { Initial1798900000000 } from './1798900000000-initial.ts';

/** In order. A migration that has reached main is never edited. */
export const migrations = [Initial1798900000000];
