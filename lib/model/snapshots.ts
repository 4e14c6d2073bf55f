// A configuration is what the flows say about this package's nodes. A snapshot is one that was activated.
import type { ConfiguredType } from './node-settings';
import { isJsonObject } from './objects';
import type { Rule } from './rules';

export interface WiredPort {
  port: number;
  /** Its name, on a dispatch. */
  output?: string;
  /** The nodes at the other end of its wires. */
  wires: { id: string; type: string }[];
  /** The routes and dispatches that its messages reach. */
  targets: string[];
}

export interface ConfiguredNode {
  /** As at run time: `<instance id>-<node id>` inside a subflow. */
  id: string;
  type: ConfiguredType;
  name: string;
  /** As saved, so `${NAME}` stays as it is written. A dispatch's `rules` are here if they are not a list of rules. */
  settings: Record<string, unknown>;
  rules?: Rule[];
  ports: WiredPort[];
  /** Where it is in the editor. Moving a node changes no configuration. */
  canvas: { id: string; z: string; x: number; y: number };
}

/** In the order of their ids. */
export type Configuration = ConfiguredNode[];

export interface SnapshotHead {
  id: number;
  createdAt: number;
  user: string | null;
  /** `start`: Node-RED started with these flows. */
  by: 'deploy' | 'start';
}

export interface Snapshot extends SnapshotHead {
  nodes: Configuration;
}

/** A configuration that an instance has begun to run. */
export interface Activation extends Omit<Snapshot, 'id'> {
  digest: string;
  /** Other instances may already run a newer configuration, as in a rolling deploy. */
  mayLag: boolean;
}

/** The nodes that a user has edited and not deployed. */
export interface Draft {
  /** The user's name, or nothing where there is no login. */
  id: string;
  edits: { node: ConfiguredNode; savedAt: number; snapshot: number | null }[];
}

function sortedKeys(_key: string, value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON that is equal for two values if they differ only in the order of their keys. */
export const canonical = (value: unknown): string => JSON.stringify(value, sortedKeys) ?? '';

/** Text that is equal for two nodes if they differ only in their place on the canvas. */
export const fingerprintOf = (node: ConfiguredNode): string => canonical({ ...node, canvas: undefined });
