// Recorded writes: the HTTP requests by which an operation changes a target, and what became of each.

/** `once` may not be repeated unasked, `repeatable` may, and `reads` changes nothing. */
export type Effect = 'reads' | 'repeatable' | 'once';

/** As History shows it: masked, and with the start of a long body. */
export interface ShownRequest {
  method: string;
  url: string;
  body: string | null;
}

/** The place of an operation's record in a batch that was written together. */
export interface BatchPlace {
  /** Stands for the batch. */
  id: string;
  /** The Join or Batch node that has made it. */
  join: string;
  /** Where its items stand in the request, of how many. */
  indexes: number[];
  size: number;
}

export interface WriteState {
  node: { id: string; name: string };
  effect: Exclude<Effect, 'reads'>;
  /** PUT and DELETE replace what an earlier request has left, so a changed one is simply sent. */
  replaces?: true;
  /** Its node can ask the target whether it has arrived. */
  hasCheck?: true;
  idempotencyKey: string;
  /** How often a person has had it made anew. With `needsKey`, the next try gets another idempotency key. */
  round?: number;
  needsKey?: true;
  /** Digests of the whole request, and of its method and URL with the item that it is for. */
  digest: string;
  endpoint: string;
  /** For one of several messages: its place among them. */
  position?: string;
  batch?: BatchPlace;
  /** The teams whose data it holds, if that is not only its route's. */
  teams?: string[];
  /** The attempt in which it last left, and when. */
  attempt: number;
  sentAt: number;
  /** From this time, a check that does not find it can be believed. */
  missingAt?: number;
  /** An earlier try may have been booked. */
  mayHaveActed?: true;
  /** It has failed with a 5xx, so the check comes before the retry. */
  needsCheck?: true;
  /** Its reply is neither a success nor a clear refusal. Only a person has it sent again. */
  isDoubtful?: true;
  /** Who has said that it arrived, where no answer came. */
  confirmedBy?: 'check' | 'person';
  /** Set from an edit or a move until the flow has come to it again. `edited-value`: it holds one that the edit has changed. */
  madeBefore?: 'move' | 'edit' | 'edited-value';
  /** A person has said that it stands, whatever the flow would send now. */
  isKept?: true;
  /** By their subject, how many signals its record had used before it. */
  signalsBefore?: Record<string, number>;
  /** The request that the flow would send in its place. */
  wanted?: ShownRequest;
}

export interface Write {
  operation: number;
  /** The same in every attempt of the operation and of its replacements. */
  name: string;
  /** `sent` has left, or is about to, and has no answer. `failed` may be sent again. */
  status: 'sent' | 'succeeded' | 'failed';
  state: WriteState;
  /** A `ShownRequest` as JSON. */
  request: string | null;
  /** A `RecordedReply`, encoded. */
  reply: string | null;
}

export type WriteHead = Omit<Write, 'request' | 'reply'>;

/** It is stored and masked like a record. */
export interface RecordedReply {
  status: number;
  payload: unknown;
  headers: Record<string, unknown>;
  /** What else its node puts on the message. */
  properties: Record<string, unknown>;
  secrets?: string[];
}

/** The write that a case asks about. */
export interface AskedWrite {
  node: string;
  name: string;
  write?: string;
  sentAt?: number;
}

/** Nobody knows whether the target has it, and it must not be repeated. */
export const isInDoubt = ({ status, state }: WriteHead): boolean => status === 'sent' && state.effect === 'once';
