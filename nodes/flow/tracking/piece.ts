// A tracked message is one piece of a job: of an attempt, or of a request for a page.
import type { OpenAttempt } from '../../../lib/engine/open-attempt';
import type { Page } from '../../../lib/engine/runs/page';
import { problem } from '../../../lib/model/problem';
import type { Result, StoredRecord } from '../../../lib/model/work';
import type { Message } from '../node-red';

interface Tracked {
  /** Put back on a message that a Function node has made afresh. */
  label: Message;
  /** The routes whose storing of the message does not end the job, because another branch decides. */
  sideRoutes?: Set<string>;
  sequences?: Map<string, Sequence>;
  /** The message ids under which the job can be found. Null once it has been forgotten. */
  ids: string[] | null;
}

/** What an operation hands down to its children. */
export type Heritage = Pick<StoredRecord, 'headers' | 'request' | 'position'>;

export type Job = Tracked &
  (
    | { kind: 'attempt'; work: OpenAttempt; heritage: Heritage; steps: Map<string, number> }
    | { kind: 'page'; work: Page }
    /** An ordinary copy from a dispatch, which its target routes have stored already. */
    | { kind: 'copy'; work?: undefined; storedBy: readonly string[] }
  );

/** The parts that one message was split into. */
export interface Sequence {
  whole: Piece;
  /** Unknown until the last part of a stream. */
  count: number | undefined;
  arrived: Set<number>;
  /** Messages that a Join has made of its parts, and that have not arrived yet. */
  joined: number;
  /** A Join holds parts that it has not sent on yet. */
  gathering: boolean;
  anyCompleted: boolean;
  failure?: Result;
}

export interface Piece {
  job: Job;
  /** Where it stands among the parts, such as `#2#0`. */
  position: string;
  /** With no index, it is what a Join has made of several parts. */
  part?: { sequence: Sequence; index?: number };
  /** The `msg.parts.id` and `msg.statusCode` that it was last seen with. */
  partsId?: unknown;
  statusCode?: unknown;
  /** A failed call on its way that the flow has not looked at. */
  failure?: Result;
}

/** Node-RED's cloning keeps symbol keys and shares functions. JSON, the Debug node and senders know neither. */
const PIECE = Symbol('dispatch');
type Carrier = Message & { [PIECE]?: () => Piece };

export const pieceOn = (msg: Message): Piece | undefined => (msg as Carrier)[PIECE]?.();

export function mark(msg: Message, piece: Piece): void {
  (msg as Carrier)[PIECE] = () => piece;
}

/** A piece has reached an end. A failure ends the job at once; a success does when no part is missing. */
export function arrive({ job, part }: Piece, reached: Result, payload?: unknown): void {
  let result = reached;
  const succeeded = result.outcome === 'completed' || result.outcome === 'skipped';
  for (let level = succeeded ? part : undefined; level; level = level.sequence.whole.part) {
    const { sequence, index } = level;
    sequence.anyCompleted ||= result.outcome === 'completed';
    if (index === undefined) {
      if (--sequence.joined > 0 || sequence.gathering) return;
    } else if (sequence.arrived.add(index).size !== sequence.count) {
      const progress = { arrived: sequence.arrived.size, count: sequence.count ?? '?' };
      if (job.kind === 'attempt') job.work.progress = problem('flow', 'parts-missing', progress);
      return;
    }
    if (sequence.anyCompleted) result = { outcome: 'completed' };
  }
  job.work?.end(result, payload);
}
