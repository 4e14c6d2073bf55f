import type { FlowNode, Message } from '../../node-red';
import type { Wiring } from '../../wiring/wiring';
import type { MessageState } from '../message-state';
import type { Hold } from './hold';
import type { NodeTraits } from './node-traits';

/** What a watcher knows of its node. */
export interface WatchedNode {
  readonly node: FlowNode;
  readonly traits: NodeTraits;
  readonly wiring: () => Wiring;
  /** Whether a message that the node has not sent is likely to be sent soon. */
  readonly sendsLater: boolean;
  /** Whether the message can still reach a result node or a route from here. */
  leadsToEnd(hold: Hold): boolean;
  /** What this kind of node changes in the state of a message that leaves it. */
  outgoing(state: MessageState): MessageState;
}

/** The value at a path such as `payload.sku`, as a node's settings name it. */
export const propertyAt = (msg: Message, path: string): unknown =>
  path.split('.').reduce<unknown>((value, name) => (value as Message | undefined)?.[name], msg);
