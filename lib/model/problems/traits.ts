// How the engine, the API and the nodes treat each problem code. A code that is not listed has no special treatment.
import type { Problem, ProblemCode } from './problem';

/** A node status, as its key in the catalogue without the prefix. */
export type StatusName = { [Code in ProblemCode]: Code extends `status-${infer Name}` ? Name : never }[ProblemCode];

interface ProblemTraits {
  /** The message exceeds a limit. It is refused, and nothing of it is stored. */
  pastLimit?: true;
  /** The body is packed in a way that is not known. It is refused with 415, and nothing of it is stored. */
  unsupportedBody?: true;
  /** The message's body cannot be parsed. It is kept as a case, and its sender gets 400. */
  unreadableBody?: true;
  /** The request has not shown that it comes from the node's sender. It gets 401, and is not stored. */
  unproven?: true;
  /** As the end of an attempt: the reply is no clear refusal, so the target may have acted all the same. */
  mayHaveActed?: true;
  /** As the end of an attempt: its messages were still under way, so a late result may yet decide it. */
  outcomeInDoubt?: true;
  /** The attempt has only waited, and so uses up none of `attempts`. */
  usesNoAttempt?: true;
  /** With the class `flow`: the flow lost or held back a message, which says nothing about the target. */
  noSignOfOutage?: true;
  /** The case or operation is no longer there to act on. A bulk action passes over it. */
  nothingToActOn?: true;
  /** The database connection is sound. Closing it would give up its lock, or the content of a deleted file. */
  keepsConnection?: true;
  /** The store is corrupt, and must not be read either. */
  damagedStore?: true;
  /** What a node shows on the canvas, in place of a general status. */
  nodeStatus?: StatusName;
  /** The HTTP API's status. Without one, it follows from `pastLimit` and the problem's class. */
  httpStatus?: number;
}

/** Every `…-not-found` code must be listed, so that none is left without its 404 by oversight. */
type TraitTable = Partial<Record<ProblemCode, ProblemTraits>> &
  Record<Extract<ProblemCode, `${string}-not-found`>, ProblemTraits>;

const TRAITS: TraitTable = {
  // Incoming messages
  'too-large': { pastLimit: true },
  'records-too-large': { pastLimit: true },
  'too-many-items': { pastLimit: true },
  'too-many-rows': { pastLimit: true },
  'too-many-fields': { pastLimit: true },
  'csv-too-large': { pastLimit: true },
  'workbook-too-large': { pastLimit: true },
  'workbook-too-many-cells': { pastLimit: true },
  'too-deep': { pastLimit: true },
  'record-too-deep': { pastLimit: true },
  'broken-json': { unreadableBody: true },
  'broken-xml': { unreadableBody: true },
  'broken-compression': { unreadableBody: true },
  'broken-csv': { unreadableBody: true },
  'broken-upload': { unreadableBody: true },
  'csv-is-workbook': { unreadableBody: true },
  'broken-sheet': { unreadableBody: true },
  'broken-workbook': { unreadableBody: true },
  'not-a-workbook': { unreadableBody: true },
  'workbook-as-text': { unreadableBody: true },
  'workbook-has-password': { unreadableBody: true },
  'workbook-has-sheets': { unreadableBody: true },
  'workbook-is-ods': { unreadableBody: true },
  'workbook-is-xls': { unreadableBody: true },
  'workbook-lacks-sheet': { unreadableBody: true },
  'form-undecodable': { unreadableBody: true },
  'not-one-file': { unreadableBody: true },
  'parsed-as-other-format': { unreadableBody: true },
  'body-unread': { unsupportedBody: true },
  'unknown-compression': { unsupportedBody: true },
  undecodable: { unreadableBody: true },
  'replay-under-way': { httpStatus: 409 },
  'source-not-found': { httpStatus: 400 },

  // Drop folders
  'folder-missing': { nodeStatus: 'folder-missing' },
  'folder-unreadable': { nodeStatus: 'folder-unreadable' },
  'folder-unwritable': { nodeStatus: 'folder-unwritable' },
  'folder-reaches-no-route': { nodeStatus: 'no-route' },
  'file-unreadable': { nodeStatus: 'file-stuck' },
  'file-unmovable': { nodeStatus: 'file-stuck' },

  // Senders
  'signature-missing': { unproven: true },
  'signature-wrong': { unproven: true },
  'signature-stale': { unproven: true },
  'shared-secret-wrong': { unproven: true },
  'token-wrong': { unproven: true },
  'password-wrong': { unproven: true },
  'nonce-missing': { unproven: true },
  'nonce-reused': { unproven: true },
  'client-state-wrong': { unproven: true },
  'organisation-wrong': { unproven: true },
  'secret-missing': { nodeStatus: 'secret-missing' },

  // Attempts
  redirected: { mayHaveActed: true },
  'web-page': { mayHaveActed: true },
  'reply-unreadable': { mayHaveActed: true },
  'reply-broken-xml': { mayHaveActed: true },
  'reply-not-json': { mayHaveActed: true },
  'reply-has-errors': { mayHaveActed: true },
  'multi-status': { mayHaveActed: true },
  'reply-undecodable': { mayHaveActed: true },
  'reply-too-large': { mayHaveActed: true },
  'outcome-unknown': { mayHaveActed: true },
  'too-early-to-tell': { usesNoAttempt: true, noSignOfOutage: true },
  'waits-for-target': { usesNoAttempt: true, noSignOfOutage: true },
  'goes-on-alone': { usesNoAttempt: true, noSignOfOutage: true },
  'sent-by-other-member': { noSignOfOutage: true },
  'hand-over-timeout': { outcomeInDoubt: true },
  timeout: { outcomeInDoubt: true, noSignOfOutage: true },
  'batch-failed': { noSignOfOutage: true },
  'replaced-in-join': { noSignOfOutage: true },
  'no-end': { nodeStatus: 'no-end' },

  // The store
  'store-disk-full': { keepsConnection: true, nodeStatus: 'store-disk-full' },
  'store-locked': { keepsConnection: true },
  'store-only-open': { keepsConnection: true },
  'store-damaged': { damagedStore: true, nodeStatus: 'store-damaged' },
  'store-log-damaged': { damagedStore: true, nodeStatus: 'store-log-damaged' },
  'store-read-only': { nodeStatus: 'store-read-only' },
  'store-newer': { nodeStatus: 'store-newer' },
  'store-moved': { nodeStatus: 'store-moved' },
  'store-in-use': { nodeStatus: 'store-in-use' },

  // Requests to the HTTP API
  'not-allowed': { httpStatus: 401 },
  'record-withheld': { httpStatus: 409 },
  'cross-site': { httpStatus: 403 },
  'bulk-not-found': { httpStatus: 404 },
  'call-not-found': { httpStatus: 404 },
  'case-not-found': { httpStatus: 404, nothingToActOn: true },
  'connection-not-found': { httpStatus: 404 },
  'dispatch-not-found': { httpStatus: 404 },
  'file-not-found': { httpStatus: 404 },
  'id-not-found': { httpStatus: 404 },
  'operation-not-found': { httpStatus: 404, nothingToActOn: true },
  'route-not-found': { httpStatus: 404 },
  'run-not-found': { httpStatus: 404 },
  'snapshot-not-found': { httpStatus: 404 },
  'table-not-found': { httpStatus: 404 },
  'wrong-method': { httpStatus: 405 },
  'bulk-ended': { httpStatus: 409 },
  'case-not-open': { httpStatus: 409, nothingToActOn: true },
  'approval-pending': { httpStatus: 409, nothingToActOn: true },
  'case-is-no-record': { httpStatus: 409, nothingToActOn: true },
  'mqtt-is-no-record': { httpStatus: 409, nothingToActOn: true },
  'nothing-to-confirm': { httpStatus: 409, nothingToActOn: true },
  'not-amendable': { httpStatus: 409 },
  'no-approval': { httpStatus: 409, nothingToActOn: true },
  'case-holds-nothing': { httpStatus: 409 },
  'operation-not-ended': { httpStatus: 409, nothingToActOn: true },
  'operation-not-waiting': { httpStatus: 409 },
  'nothing-to-release': { httpStatus: 409 },
  'signal-unwanted': { httpStatus: 409 },
  'parts-not-ended': { httpStatus: 409, nothingToActOn: true },
  'operation-replaced': { httpStatus: 409, nothingToActOn: true },
  'cursor-moved': { httpStatus: 409 },
  'cursor-not-set': { httpStatus: 409 },
  'fed-by-dispatch': { httpStatus: 409 },
  'entry-changed': { httpStatus: 409 },
  'flows-stopped': { httpStatus: 409, nodeStatus: 'stopped' },
  'route-gone': { httpStatus: 409 },
  'run-ended': { httpStatus: 409 },
  'run-started-already': { httpStatus: 409 },
  'run-under-way': { httpStatus: 409 },
  'request-too-large': { httpStatus: 413 },
  'internal-fault': { httpStatus: 500 },
};

const NO_TRAITS: ProblemTraits = {};

/** Takes a problem, or an error or case that has a problem's code. */
export const problemTraits = (cause: Pick<Problem, 'code'> | undefined): Readonly<ProblemTraits> =>
  (cause && TRAITS[cause.code]) ?? NO_TRAITS;

export const isStoreProblem = ({ code }: Pick<Problem, 'code'>): boolean => code.startsWith('store-');
