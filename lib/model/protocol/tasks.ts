// The messages between Node-RED's thread and a database thread.
import type { Problem } from '../problems/problem';
import type { Commit } from './commit';
import type { WriteChanges } from './write-changes';

export interface Setup {
  location: string;
  /** The Node-RED project, whose store may lie beside `location`. */
  project?: string;
  role: 'writer' | 'reader';
}

/** A query with `routes` sees nothing of other routes. */
export type Task =
  | { commit: Commit }
  | { writes: WriteChanges }
  | { query: string; input: unknown; routes?: readonly string[] }
  | { checkpoint: true }
  | { copies: true }
  | { close: true };

export type TaskReply = { id: number; value: unknown } | { id: number; failure: Problem } | { notice: Problem };
