// What a route remembers of the records that runs have brought. It outlives History.

/** What has become of a key's newest record. `closed` also stands for one that a flow or a cancelled run gave up. */
const KEY_STATES = ['delivered', 'waiting', 'clarification', 'closed', 'skipped', 'vanished'] as const;
export type KeyState = (typeof KEY_STATES)[number];

/** One business key of a route or, for a case that has no key to itself, one content. */
export interface SourceKey {
  id: string;
  route: string;
  /** As on the last operation that a run has made for it. */
  spelling: string | null;
  /** The id of its `KeySource`. Negative once it has vanished from there. */
  source: number;
  /** Another source that has returned it too. */
  alsoIn: number | null;
  /** The run that first returned it. */
  since: number;
  /** The last run that returned it, and which of that run's requests did. */
  seenIn: number;
  request: number;
  /** Of the source's record. Null if the target may have something else, so that the next run sends it. */
  digest: string | null;
  /** The operation that `state` follows. */
  operation: number | null;
  state: KeyState;
  /** From `termOfKey`. */
  term: string | null;
  /** 1 if its records were erased, and it is kept only so that its deletion can be sent. No run or case lists it. */
  erased: 1 | null;
}

/** The keys that one trigger has brought under one setting of `key`. */
export interface KeySource {
  id: number;
  trigger: string;
  /** The route's `policy.key` at the time. Empty for keys from before format 9, and null for contents. */
  key: string | null;
  /** How many of its keys have not vanished. */
  count: number;
}

/** The reasons for which a run skips a record that has not changed, by the state of its key. */
export const UNCHANGED_REASONS = {
  delivered: 'unchanged',
  waiting: 'still-waiting',
  clarification: 'still-open',
  closed: 'still-closed',
  skipped: 'still-skipped',
} as const;

export const noKeys = (): Record<KeyState, number> => ({
  delivered: 0,
  waiting: 0,
  clarification: 0,
  closed: 0,
  skipped: 0,
  vanished: 0,
});
