import type { Message } from '../../node-red';

/** A key, and the one that the message had before it became one of several. */
export interface KeyScope {
  key: string;
  outer?: KeyScope;
  /** Which of its attempt's items the message is. Unlike the key, no step or Reprocess changes it. */
  item?: string;
  /** The node that has made it one of several, and all that this has made of the one message. */
  node?: string;
  siblings?: Siblings;
  /** What its content is known by. */
  name?: string;
  /** Its list was made before any call. */
  derived?: boolean;
}

export interface Siblings {
  count: number;
  /** How many of them have had each content. */
  seen?: Map<string, number>;
}

/** How a message has left its node. The next node looks at it, by when the sender has sent whatever goes with it. */
export interface Sending {
  node: string;
  /** Those that have left by the same port. */
  siblings: Siblings;
  /** Counts the branches that the node has sent the message to. */
  branches: Siblings;
  /** It is a `part` of a Split or of a Function's list, however short its list; or it begins a `round` of a loop, or takes its `exit`. */
  place?: 'part' | 'round' | 'exit';
  /** The wires by which the node has sent anything for the same message, and all that it has. */
  wiresUsed: () => string[];
  wires: string[];
  /** The message that a Function got. */
  given?: Message;
  /** Whether a Function, which has sent only this one so far, is making several. */
  isFirstOfMore?: (msg: Message) => boolean;
  /** All wires of a port get the one item. */
  scope?: KeyScope;
}
