import type { Actor } from './work';

/** The trace that an erasure leaves. It does not say what was searched for. */
export interface Erasure extends Actor {
  id: number;
  at: number;
  operations: number;
  cases: number;
  /** The routes that it concerns, as a JSON list. */
  routes: string;
}

/** The operations that share one stored record. */
export interface ErasureGroup {
  body: number;
  /** Those of them that are to go. */
  operations: number[];
}

/** One commit's part of an erasure. */
export interface ErasureStep {
  groups: ErasureGroup[];
  /** Set in the last step, which also removes what outlives operations. */
  remains?: { term: string; keys: string[]; routes: string[]; everywhere: boolean };
  dryRun: boolean;
  /** The trace that an earlier step has begun. */
  erasure?: number;
  actor: Actor;
}

export interface ErasureOutcome {
  erasure?: number;
  operations: number;
  cases: number;
  others: number;
  /** The ids of the unfinished operations that have kept others. */
  unfinished: number[];
}
