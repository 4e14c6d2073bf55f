// Cases: the operations that wait for a person, and what was done about them.
import { problem, ProblemError, type ProblemCode } from '../problems/problem';
import type { CaseCause } from '../work/attempts';
import type { Actor } from './actor';
import type { Amendment } from '../records/field-change';

export const CASE_STATUSES = ['open', 'reprocessing', 'resolved', 'closed', 'superseded'] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];

export interface TrailEntry {
  at: number;
  action:
    | 'opened'
    | 'reprocessed'
    | 'edited'
    | 'amended'
    | 'moved'
    | 'resumed'
    | 'deferred'
    | 'assigned'
    | 'commented'
    | 'approved'
    | 'confirmed'
    | 'answered'
    | 'signalled'
    | 'entered'
    | 'advanced'
    | 'resolved'
    | 'closed'
    | 'resent'
    | 'superseded';
  user?: string;
  note?: string;
  /** Of `assigned`: the new owner, or null for none. */
  to?: string | null;
  /** Of `amended`. */
  amendment?: Amendment;
  /** The other route that the record was sent to. */
  route?: string;
  /** The operation that the action made. */
  operation?: number;
  /** Of `resolved`: the record was not sent, but skipped for this reason. Of `closed`: it was `cancelled`. */
  skipped?: string;
}

export interface CaseDetail extends Omit<CaseCause, 'recordWords'> {
  /** The steps that its operation has reached. Reprocess goes on from the last. */
  steps?: string[];
  trail: TrailEntry[];
  /** When the first of the cases that it supersedes was opened. */
  since?: number;
  /** As on its operation. */
  alertOf?: string[];
  /** While it is being reprocessed. */
  progress?: CaseProgress;
}

export interface CaseProgress {
  /** The unfinished operations that its record has become: replacements, and their children on further routes. */
  pending: number[];
  /** Of a large file. From this id on they are only counted, or each commit would cost as much as the file. */
  counted?: { from: number; open: number };
  /** The ending that those which have finished call for. */
  ending?: Pick<TrailEntry, 'skipped'> & Actor & { action: 'resolved' | 'superseded' | 'closed' };
}

export interface Case {
  id: number;
  operation: number;
  route: string;
  key: string | null;
  /** Those of its operation. */
  searchValues: string | null;
  status: CaseStatus;
  /** The user who has taken it on. */
  owner: string | null;
  code: ProblemCode;
  /** The same for cases whose causes differ only in ids and numbers. */
  causeGroup: string;
  detail: CaseDetail;
  /** The case that this one supersedes, and the one that supersedes it. */
  previous: number | null;
  next: number | null;
  /** The operation that Reprocess made. */
  reprocessedAs: number | null;
  createdAt: number;
  updatedAt: number;
}

/** Whether a case with this code is about a full run, and holds no record. */
export const isAboutRun = (code: string): boolean => code === 'source-shrunk' || code === 'source-empty';

/** Whether a case with this code has a record that can be sent again. */
export const hasRecord = (code: string): boolean => !isAboutRun(code) && code !== 'mqtt-not-kept';

/** Whether Reprocess would send something that a target may have already, or without a person's edit. */
export const needsOwnDecision = (item: Case | undefined): boolean =>
  item?.detail.call !== undefined || item?.code === 'outcome-unknown' || item?.code === 'edit-dropped';

const isChange = ({ action }: TrailEntry): boolean => !['commented', 'assigned', 'resent'].includes(action);

/** The last entry of its trail that did something to its record while the case had it. */
export const lastChangeOf = ({ detail }: Pick<Case, 'detail'>): TrailEntry | undefined =>
  detail.trail.findLast(isChange);

/** Throws unless the case is open. The error names whoever acted on it last. */
export function checkOpen(item: Case | undefined, id: number): asserts item is Case {
  if (!item) throw new ProblemError(problem('data', 'case-not-found', { id }));
  if (item.status === 'open') return;
  const user = item.detail.trail.findLast((entry) => entry.user && isChange(entry))?.user;
  const because = user ? [problem('data', 'case-taken-by', { user })] : [];
  throw new ProblemError(
    problem('data', 'case-not-open', { id }, [problem('data', `case-is-${item.status}`), ...because]),
  );
}

/** Whether a person has let the later records of its key go first. */
export const isDeferred = (item: Case | undefined): boolean =>
  item?.detail.trail.some(({ action }) => action === 'deferred') ?? false;

/** The records that wait behind a case are counted up to this number. */
export const MOST_COUNTED_BEHIND = 500;
