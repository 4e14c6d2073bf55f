// The parts of Node-RED's runtime that these nodes use, where its published types are missing or out of date.
import type { Node, NodeAPI, NodeDef } from 'node-red';
import type { NodeType } from '../../lib/model/config/node-types';

export type Red = NodeAPI;

export interface Message {
  _msgid?: string;
  payload?: unknown;
  [property: string]: unknown;
}

export type Done = (error?: Error) => void;

/** A node's saved properties. They come from a file that people also write by hand, so each is checked when read. */
export type Config = NodeDef & Record<string, unknown>;

export type FlowNode = Omit<Node, 'send'> & {
  wires: string[][];
  send(message: Message | (Message | undefined)[]): void;
};

/** An entry of the flows file. */
export interface SavedNode {
  id: string;
  type: string;
  z?: string;
  name?: string;
  /** The node is disabled. */
  d?: boolean;
  /** The tab is disabled. */
  disabled?: boolean;
  wires?: string[][];
  links?: string[];
  mode?: string;
  scope?: string[] | string | null;
  in?: { wires: { id: string }[] }[];
  out?: { wires: { id: string; port?: number }[] }[];
  [property: string]: unknown;
}

export interface FlowsEvent {
  config: { flows: SavedNode[]; rev?: string };
  type: 'full' | 'flows' | 'nodes';
  diff?: Record<'changed' | 'removed' | 'rewired' | 'linked' | 'flowChanged', string[] | undefined>;
}

/** The payload of a `runtime-state` event. An `error` without a `state` means that the flows could not be loaded. */
export interface RuntimeState {
  state?: 'start' | 'stop' | 'safe';
  error?: string;
  /** The stop is part of a deploy. */
  deploy?: boolean;
  types?: string[];
  modules?: { module: string }[];
}

export interface RuntimeEvent {
  id: string;
  payload?: RuntimeState;
}

export function registerType(
  RED: Red,
  type: NodeType,
  construct: (node: FlowNode, config: Config) => void,
  credentials?: Record<string, { type: 'password' | 'text' }>,
): void {
  RED.nodes.registerType(
    type,
    function (this: Node, config: NodeDef) {
      RED.nodes.createNode(this, config);
      construct(this as unknown as FlowNode, config as Config);
    },
    { credentials },
  );
}

/** Node-RED catches what a handler throws, but a rejected promise would end the process. */
export function onInput(node: FlowNode, handle: (msg: Message) => Promise<void> | void): void {
  node.on('input', (msg, _send, done: Done) => {
    const pending = handle(msg as Message);
    if (pending) pending.then(() => done(), done);
    else done();
  });
}

/** The message for one port of a node, as `send` wants it. */
export function onPort(port: number, msg: Message): (Message | undefined)[] {
  const ports = Array<Message | undefined>(port + 1);
  ports[port] = msg;
  return ports;
}
