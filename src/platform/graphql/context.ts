import type { Platform } from '../platform.ts';

/** Whose key a request came with. */
export interface Caller {
  teamId: string;
  isOperator: boolean;
  /** The key's id, or `operator`. */
  keyId: string;
}

export interface Context extends Platform {
  caller: Caller | null;
  /** This request's DataLoaders, made on first use. A subscription clears them for each event. */
  loaders: Map<unknown, unknown>;
}

/** The context behind the access rules `team` and `operator`. */
export interface TeamContext extends Context {
  caller: Caller;
}

/** Makes a request's context from its Authorization value; a wrong key throws. */
export type CreateContext = (authorization: string | undefined) => Promise<Context>;
