// A message on its way into a dispatch or route, and one record of it.
import type { Document } from '../document/document';
import type { Subject } from '../document/fields/field';
import type { Problem } from '../model/problems/problem';
import type { StoredRecord } from '../model/records/record';
import type { FileName } from '../model/records/search-values';
import type { Budget } from './limits';

export interface Incoming {
  record: StoredRecord;
  /** The message and its headers as they arrived. A stored record has only what was kept of them. */
  live?: Omit<Subject, 'document'>;
  file?: FileName;
  /** The payload, where it has been read already. */
  document?: Document;
  /** What its text or bytes hold, where this node has read them in slices. */
  read?: Document;
  /** Why its bytes cannot be read, where that is known already. */
  readProblem?: Problem;
  /** Another node has decoded the bytes, so a replacement character in the text means that a letter was lost. */
  mayBeGarbled?: boolean;
  /** What another node has lost of it. That makes it a case. */
  damage?: Problem;
  /** It is an upload, whose files have passed the size limit already. */
  isMeasured?: boolean;
  /** The reason for which its sender's check lets it be stored, but go no further. */
  skipReason?: string;
  /** For the node that has checked its sender: the delivery id of a record that is one whole event. */
  events?: { route: string; idOf: (event: unknown) => string | undefined };
  /** The parent operation stores this very record. */
  storedByParent?: boolean;
  /** There is room to keep its payload in memory, once that is parsed, until the commit. */
  keepsParsed?: boolean;
  /** The size limit, which all records of one message share. */
  budget?: Budget;
  /** It is a stored record, whose operation may have children already. */
  isPlannedAgain?: boolean;
  /** When a dispatch reprocesses a failed hand-over: the only output that is to get the message again. */
  pendingOutput?: string;
}

/** One record, with its payload parsed. */
export interface Item extends Incoming {
  document: Document;
  budget: Budget;
}

export function subjectOf({ record, live, document }: Incoming & { document: Document }): Subject {
  if (live) return { document, headers: live.headers, msg: live.msg };
  const { headers, properties, request, payload } = record;
  return { document, headers, msg: { ...properties, payload, req: { ...request, headers } } };
}
