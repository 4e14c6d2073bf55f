import type { FlowNode } from '../../node-red';
import type { Wiring } from '../../wiring/wiring';
import type { MessageState } from '../message-state';
import type { Invocation } from './invocation';
import type { NodeTraits } from './node-traits';

/** One message of a `send`: whose it is, its first port, and the nodes that it goes to. */
export interface Departure {
  invocation: Invocation | undefined;
  port: number;
  wires: string[];
}

/** What a watcher knows of its node. */
export interface WatchedNode {
  readonly node: FlowNode;
  readonly traits: NodeTraits;
  readonly wiring: () => Wiring;
  /** Whether a message that the node has not sent is likely to be sent soon. */
  readonly sendsLater: boolean;
  /** Whether the message can still reach a result node or a route from here. */
  leadsToEnd(invocation: Invocation): boolean;
  /** What this kind of node changes in the state of a message that leaves it. */
  outgoing(state: MessageState): MessageState;
  /** Call it at a send. The function that it returns tells, at the delivery, whether the node may send more for the invocation. */
  willSendMore?(invocation: Invocation): () => boolean;
  /** Is told of each message that leaves with a failure, for a node that may have branched on it. */
  sentFailed(carrier: { state: MessageState }, departure: Departure): void;
}
