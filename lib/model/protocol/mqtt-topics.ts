// What a node remembers of an MQTT topic, so that it knows the retained value when the broker sends that again.

/**
 * `replay`: the broker sends its retained value because of a subscription. The others have just been published:
 * `retained` with the retain flag, `passing` without it, and `live` where the subscription does not tell.
 */
export type Occasion = 'replay' | 'retained' | 'passing' | 'live';

/** The MQTT message from which a node's message stems. */
export interface TopicMessage {
  /** The id of its `Topic`. */
  topic: string;
  occasion: Exclude<Occasion, 'passing'>;
  /** Of its payload. Null for an empty one, with which a publisher clears a retained value. */
  digest: string | null;
  /** How many messages that the flow has made of it have come to the node before. */
  part: number;
  /** The flow has given the node a payload. */
  hasPayload: boolean;
}

/** A payload's digest, and how many of its parts are stored. */
export type StoredValue = [digest: string, parts: number];

/** One topic of one broker, at one node. */
export interface Topic {
  id: string;
  /** The last value that the broker is known to have retained. */
  retained?: StoredValue;
  /** Values since then, any of which it may have retained instead. The newest is last. */
  live: StoredValue[];
  /** The last replay was of a value that another had followed. */
  wasOvertaken?: boolean;
  /** From when retention counts. Null with `retained`, which can come again at any time. */
  touchedAt: number | null;
}
