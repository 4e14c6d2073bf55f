// Every change that can be made to the store. Inputs and outputs cross between threads by structured clone.
import type { Actor } from '../cases/actor';
import type { FolderEvent } from '../cases/alerts';
import type { Bulk, BulkEnding, BulkLease, BulkProgress, BulkStep } from '../cases/bulk';
import type { Case } from '../cases/cases';
import type { ErasureOutcome, ErasureStep } from '../cases/erasure';
import type { ConfiguredNode, Removal } from '../config/snapshots';
import type { Problem } from '../problems/problem';
import type { Result } from '../work/attempts';
import type { Operation } from '../work/operations';
import type { ParkingLane, TargetFailure } from '../work/targets/parking';
import type { Need } from '../work/targets/parts';
import type { RouteState } from '../work/routes';
import type { Cursor, CursorRules, MarkerRange, PageRetry, Run } from '../work/runs';
import type { Pause, StoredGrant, TargetNews, TargetReport } from '../work/targets/shared-targets';
import type { SignalReport } from '../work/signals';
import type { EditCounts, EntryEdit, EntryName } from '../work/tables';
import type { TraceContext } from '../work/trace-context';
import type { Write } from '../work/writes';
import type { Arrival, Receipt } from './arrivals';
import type { TopicMessage } from './mqtt-topics';
import type { BeforeClaim } from './prefetch';
import type { FileStart, StagedPart, StoredPart } from './staged-files';
import type { Amendment } from '../records/field-change';

/** The messages that a node has sent since it last began to repeat refused ones. */
export interface RepeatRound {
  node: string;
  round: string;
}

/** The arrivals of one message. */
export interface Acceptance {
  arrivals: Arrival[];
  /** The operation whose attempt brought the message. */
  parent?: number;
  /** That operation's route. It only says which routes to lock. */
  parentRoute?: string;
  /** The same for all messages that a flow has made of one request. */
  sending?: string;
  /** A repeat has its records in the same order, so their content need not be remembered. */
  keepsPlaces?: boolean;
  trace?: TraceContext;
  repeatRound?: RepeatRound;
  published?: TopicMessage;
  /** An `OperationDetail` as JSON. */
  detail?: string;
  manual?: boolean;
  awaited?: boolean;
  /**
   * For a message that stems from alerts: their listeners, what finds the records that they tell of and, if they are
   * all about cases, those cases' operations. `quoted` are the values that find those, and `teams` says whose they are.
   */
  alert?: { listeners: string[]; values: string[]; quoted: string[]; teams: string[]; operations?: number[] };
}

export interface Settlement {
  target?: TargetFailure;
  operation: number;
  attempt: number;
  result: Result;
  /** The trace that the attempt has begun, if its operation had none. */
  trace?: TraceContext;
  /** For how many milliseconds its claim has waited for a slot. */
  waited?: number;
  /** The encoded payload, for a caller who waits for it. */
  output?: string;
  /** The encoded message that has reached `result.step`. */
  stepRecord?: string;
  /** Guards against a store that was restored or replaced meanwhile, in which another operation has the same id. */
  idempotencyKey?: string;
  /** As in the claim. They only say which rows to read ahead, and which route to lock. */
  route?: string;
  key?: string | null;
}

/** An attempt's news of one of its writes. */
export interface WriteReport {
  write: Write;
  attempt: number;
  /** As in a settlement. */
  idempotencyKey: string;
  route: string;
  /** An earlier report has brought the same request. */
  isRequestStored?: boolean;
}

/** `made`: another operation of its batch has sent it. */
export type WritePermit = { made?: Write } | null;

/** Entries that a flow has learnt of. */
export interface Remembering {
  entries: (EntryName & { value: string })[];
  /** Unset outside an attempt. */
  by?: Pick<WriteReport, 'idempotencyKey' | 'route'> & { operation: number };
  /** They stem from the reply to an earlier attempt, made at that time, and overwrite nothing that is newer. */
  knownSince?: number;
}

export interface Reprocessing {
  id: number;
  inBulk?: true;
  arrivals: Arrival[];
  /** Of a large file, whose first part they are: the id under which the others are staged. */
  rest?: string;
  action: 'reprocessed' | 'edited' | 'moved' | 'confirmed';
  /** With `confirmed`: the `RecordedReply` that the target would have given, encoded. */
  reply?: string;
  /** With `edited`: the new payload, encoded. */
  edited?: string;
  /** With `edited`: the edit is of the message at the last step, which `record` replaces. */
  atStep?: { record: string; amendment: Amendment };
  /** The ids of the nodes whose writes are to be made anew. */
  again?: string[];
  /** Begin again, and not at the last step. */
  fromStart?: boolean;
  actor: Actor;
}

/** Names waiting work as a person has seen it. */
export interface SeenOperation {
  id: number;
  /** With more attempts than these, it has moved on since. */
  attempts?: number;
  actor: Actor;
}

/** Some of a route's backlog, with the arrivals that it makes on another. */
export interface BacklogMove {
  from: string;
  to: string;
  /** The route has been deleted, so the other takes its place. */
  gone: boolean;
  /** Without any, the move has ended. */
  work: { id: number; arrivals: Arrival[] }[] | undefined;
  actor: Actor;
}

/** The keys and versions of a route's unfinished operations up to the id `last`, under changed settings. */
export interface Reordering {
  route: string;
  ordering: string;
  after: number;
  last: number;
  work: { id: number; key: string; spelling?: string; version?: string }[];
}

export interface RunRequest extends Pick<
  Run,
  'route' | 'trigger' | 'type' | 'startedBy' | 'user' | 'force' | 'keys' | 'decidesFor' | 'ignoreFields' | 'readsRows'
> {
  /** The scheduled time that caused this start. Of several instances, only the first starts a run for it. */
  scheduledFor?: number;
  /** The id of the route's latest run that the person has seen. */
  lastRun?: number;
  cursorRules: CursorRules;
  ownsKeys: boolean;
  /** The routes behind its dispatch. */
  routesBehind?: string[];
  /** The case about a shrunken source that it answers. */
  answers?: { id: number; accepts: boolean; actor: Actor };
}

/** Some of the records of one page. */
export interface PagePart {
  run: number;
  /** Counted from 0. */
  page: number;
  /** The run's requests are counted from 1. Those from `firstRequest` on were for this page. */
  request: number;
  firstRequest: number;
  arrivals: Arrival[];
  /** The routes behind the run's dispatch. */
  routes: string[];
}

/** What a full run is held against. */
export interface Comparison {
  run: number;
  /** The run's own route or dispatch, and the routes behind that. */
  routes: string[];
  /** The other triggers that feed one of them, whose keys this run need not return. */
  otherTriggers: string[];
  vanished: 'report' | 'send' | 'ignore';
}

export interface ReadingEnd {
  run: number;
  pages: number;
  problem?: Problem;
  /** Why it may have missed records, although it has not failed. */
  doubt?: Problem;
  span?: MarkerRange;
  missingKeys?: string[];
  cursorRules: CursorRules;
}

export interface DraftChange {
  user: string | null;
  /** The canvas ids of the nodes whose earlier edits are discarded. Without it, all are. */
  replaces?: string[];
  /** The page of the editor that makes the change. With it, only that page's edits are discarded. */
  editor?: string;
  nodes: ConfiguredNode[];
  removals?: Removal[];
}

/** What the text index needs next: to lose the grams of removed text, or to get new ones. */
export type IndexWork = 'drop' | 'add' | undefined;

/** Each command as a function signature. `lib/writer/` implements them. */
interface Commands {
  /** Its result says that every command before it has been committed. */
  nothing(input: undefined): void;
  accept(input: Acceptance): Receipt[];
  /** Returns its id or, if it has been accepted before and its sender has not been told, the earlier one. */
  beginFile(input: FileStart & { repeatRound?: RepeatRound }): string;
  stagePart(input: StagedPart): void;
  acceptFile(id: string): void;
  /** Null if no part is left. */
  storePart(id: string): StoredPart | null;
  /** Removes some of a file that is stored, or was never accepted. Returns whether more is left. */
  endFile(id: string): boolean;
  /** Returns the milliseconds for which the attempt's messages may still act. */
  settle(input: Settlement): number;
  requeue(input: { operation: number; attempt: number; idempotencyKey: string; before: BeforeClaim }[]): void;
  /** One request, for each operation that has a part in it. It must not leave without a permit. */
  beginWrite(input: WriteReport[]): WritePermit;
  updateWrite(input: WriteReport[]): void;
  reportTargets(input: TargetReport[]): TargetNews[];
  /** With null, the connection goes on. */
  pauseConnection(input: { id: string; pause: Pick<Pause, 'until'> | null }): void;
  /** Gives the holder the lease, if the grant is still at that version and nobody else has it. */
  leaseGrant(input: { id: string; holder: string; version: number }): StoredGrant;
  /** Ends the holder's lease. `sealed` is stored unless `version` is given and no longer the grant's. */
  saveGrant(input: { id: string; holder: string; version?: number; sealed?: string }): StoredGrant;
  /** All or none. `continued` has the route of each operation that has lacked one of them. */
  saveEntries(input: {
    table: string;
    edits: EntryEdit[];
    source: 'entered' | 'imported';
    actor: Actor;
  }): EditCounts & {
    continued: string[];
  };
  remember(input: Remembering): true;
  reprocess(input: Reprocessing): { item: Case; receipts: Receipt[] };
  approve(input: { id: number; actor: Actor }): Case;
  /** Stores signals, whose payloads are encoded. Returns how many operations each has released, or null if it is no news. */
  signal(input: SignalReport & { published?: TopicMessage }): number[] | null;
  /**
   * Unless an instance has what they need, opens cases for some of the operations that are parked in `lane` or, without
   * it, wait at that step. Work at a connection stays as it is, since it can try the present flow.
   */
  abandon(input: { need: Need; lane?: ParkingLane }): 'elsewhere' | 'more' | 'done';
  cancel(input: SeenOperation): Operation;
  /** `signal` is encoded. */
  release(input: SeenOperation & { signal?: string }): Operation;
  defer(input: { id: number; actor: Actor }): Case;
  assign(input: { id: number; to: string | null; actor: Actor }): Case;
  comment(input: { id: number; actor: Actor }): Case;
  erase(input: ErasureStep): ErasureOutcome;
  /** Returns what may be left. A block that has changed within `rest` milliseconds stays stale. */
  indexTexts(input: { rest: number }): IndexWork;
  announce(event: FolderEvent): void;
  /** For alerts that have been sent. */
  removeAlerts(ids: number[]): void;
  /** Returns the new operation. */
  resend(input: { id: number; arrivals: Arrival[]; rest?: string; actor: Actor; inBulk: boolean }): Operation;
  close(input: { id: number; actor: Actor }): Case;
  /** Has all instances requeue the route's claims. Returns whether some are still out, and the last operation's id. */
  recallClaims(route: string): { pending: boolean; lastId: number };
  /** Returns how many of the operations were still waiting. */
  closeBacklog(input: { ids: number[]; actor: Actor }): number;
  /** `deferred` counts those that wait behind an attempt under way, and must be offered again. */
  moveBacklog(input: BacklogMove): { moved: number; deferred: number };
  reorder(input: Reordering): RouteState['reordering'];
  startBulk(input: {
    action: Bulk['action'];
    ids: number[];
    routes?: string[];
    actor: Actor;
    owner: string;
    resendsWrites?: boolean;
    correction?: Bulk['correction'];
  }): Bulk;
  /** `alone`: no other process can use the store. These three return nothing to an instance without the lease. */
  adoptBulk(input: BulkLease & { alone: boolean }): Bulk | undefined;
  advanceBulk(input: BulkLease & { position: number; work: BulkStep[] }): Bulk | undefined;
  saveBulk(input: BulkLease & { progress?: BulkProgress; ending?: BulkEnding }): Bulk | undefined;
  releaseBulk(input: BulkLease): void;
  cancelBulk(input: { id: number; user?: string }): Bulk;
  setAutomation(input: { route: string; on: boolean }): RouteState;
  /** Returns null if a scheduled start is skipped. */
  startRun(input: RunRequest): Run | null;
  /** Returns how many records had keys that the run had before. Null, with nothing stored, while too many operations wait. */
  storeRecords(input: PagePart): number | null;
  notePageRetry(input: { run: number; retry: PageRetry | undefined }): void;
  /** Opens a case, and returns its cause, if the run has missed too much. */
  checkShrinking(input: Comparison & { records: number; shrinkLimit: number }): { problem?: Problem; sound: string[] };
  /** Deals with some of the keys that the run has missed. `wait`: too many operations wait. */
  noteVanished(input: Comparison & { sound: string[] }): 'more' | 'wait' | 'done';
  endReading(input: ReadingEnd): Run;
  failRun(input: { run: number; problem: Problem }): void;
  /** Returns the `after` with which to go on, if more of the run's operations wait. */
  cancelRun(input: { run: number; after: number; routes?: readonly string[] }): number | undefined;
  setCursor(input: { route: string; trigger: string; expected: Cursor | null; cursor: Cursor | null }): void;
  changeDraft(input: DraftChange): void;
}

export type CommandName = keyof Commands;
export type InputOf<Name extends CommandName> = Parameters<Commands[Name]>[0];
export type OutputOf<Name extends CommandName> = ReturnType<Commands[Name]>;
