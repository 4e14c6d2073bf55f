// What the HTTP API answers about snapshots, drafts and replays.
import type { Rule } from './rules';
import type { ConfiguredNode, SnapshotHead } from './snapshots';

export interface ChangeView {
  node: string;
  nodeName: string;
  text: string;
}

export interface SnapshotView extends Omit<SnapshotHead, 'createdAt'> {
  createdAt: string;
  /** Whether the instance that answers runs it. */
  active: boolean;
  /** The first few changes since the snapshot before, and how many there are in all. */
  changes: ChangeView[];
  changeCount: number;
}

export interface SnapshotDetailView extends SnapshotView {
  nodes: ConfiguredNode[];
  /** Its rules, settings and wiring in words. */
  contents: ChangeView[];
}

export interface ComparisonView {
  /** The snapshot that the changes start from. */
  from: number | null;
  changes: ChangeView[];
}

export interface ReviewView extends ComparisonView {
  /** One for each deployed dispatch that the draft changes. */
  replays: { nodeName: string; request: ReplayRequest }[];
}

export interface DraftView {
  nodes: ConfiguredNode[];
  savedAt: string | null;
  changes: ChangeView[];
  /** The names of those nodes that a deploy has changed since they were edited. */
  overtaken: string[];
}

export interface ReplayRequest {
  node: string;
  rules: unknown;
  /** Those that are left out stay as they are deployed. */
  settings?: Record<string, unknown>;
  /** The outputs that have no wire. */
  unwired?: string[];
  limit?: number;
}

export interface Move {
  from: string | null;
  to: string | null;
  /** The further outputs, where a dispatch sends to every match. */
  alsoFrom?: string[];
  alsoTo?: string[];
}

export interface ReplayView {
  checked: number;
  changed: (Move & { operation: number })[];
  /** The largest first. */
  moves: (Move & { count: number })[];
  openCases: number;
  /** The operations of the open cases that Reprocess would then send on. */
  cleared: number[];
  neverHit: Pick<Rule, 'id' | 'name' | 'to'>[];
  /** Credential headers that the rules read. They are never stored, so their conditions find nothing. */
  unstored: string[];
  /** The dispatch only forwards, and so has stored only what it could not forward. */
  forwards: boolean;
}

export interface ProposalView {
  /** The dispatch's id on the canvas. */
  node: string;
  rule: Rule;
  /** The rule's condition in words. */
  condition: string;
  /** The outputs that the draft has already. */
  outputs: string[];
  checked: number;
  /** The operations of the open cases that it would clear. */
  cleared: number[];
  /** The operations that it would take beside those of the cases' own cause. */
  others: number[];
}

export interface OutlookView {
  /** The snapshot that it failed under, and the active one. */
  snapshot: number | null;
  active: number | null;
  changed: boolean;
  /** Where Reprocess would send it. */
  outputs: string[];
  routes: string[];
  skipped: boolean;
  /** Why it would become a case again at once. */
  cause: string | null;
  /** `fixes`: the draft would send it on, and the active rules do not. `changes`: the draft changes its node. */
  draft: 'fixes' | 'changes' | null;
}
