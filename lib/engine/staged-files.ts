// Takes large files through their commits, one at a time so that other work goes between, and finishes abandoned ones.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY } from '../model/durations';
import { problem, ProblemError, type ProblemCode } from '../model/problems/problem';
import type { Arrival, Receipt } from '../model/protocol/arrivals';
import type { InputOf } from '../model/protocol/commands';
import type { FileProgress, FileStart, StagedFile, StagedPart, StoredPart } from '../model/protocol/staged-files';
import type { EntryEdit } from '../model/work/tables';
import type { GroupCommit } from './commit/group-commit';

/** After how many idle milliseconds a file is no longer another instance's. A stored one waits a day for its sender. */
const ABANDONED_AFTER: Record<StagedFile['status'], number> = {
  accepted: 3000,
  dropped: 3000,
  staging: 60_000,
  stored: DAY,
};
/** A node that tries again until there is room would otherwise read its file without a break. */
const PAUSE_IF_FULL = 3000;

/** For a row whose operation another instance has made, or a commit whose answer was lost. */
const UNSEEN: Receipt = { operation: 0, status: 'accepted' };

type Start = Omit<InputOf<'beginFile'>, 'id'>;
type Part = Omit<StagedPart, 'id'>;

interface Course {
  accept?: (id: string) => Promise<unknown>;
  onPart?: (part: StoredPart) => unknown;
  /** The cause to give if the engine closes before the last part is stored. */
  ifLost?: ProblemCode;
  sender?: { isAbandoned: boolean };
}

const asParts = (parts: Iterable<Arrival[]>): Iterable<Part> => Iterator.from(parts).map((arrivals) => ({ arrivals }));

export class StagedFiles {
  /** Those that this instance works on. */
  private readonly own = new Set<string>();

  constructor(
    private readonly commits: GroupCommit,
    private readonly shared: boolean,
  ) {}

  /** Resolves once every row is an operation. Whatever is thrown before the last part is staged, no row ever will be. */
  async store(start: Start, parts: Iterable<Arrival[]>, sender?: { isAbandoned: boolean }): Promise<Receipt[]> {
    const receipts = Array<Receipt>(start.rows).fill(UNSEEN);
    const onPart = (part: StoredPart): unknown => receipts.splice(part.from, part.receipts.length, ...part.receipts);
    try {
      await this.takeThrough(start, asParts(parts), { onPart, sender });
      return receipts;
    } catch (error) {
      if (start.repeatRound && ProblemError.from(error).code === 'store-full')
        await sleep(PAUSE_IF_FULL, undefined, { ref: false });
      throw error;
    }
  }

  /** For a file that is sent again. `accept` commits what accepts it, or else it is dropped. */
  async storeBehind<Result>(
    start: Omit<FileStart, 'id' | 'delivery'>,
    parts: Iterable<Arrival[]>,
    accept: (id: string) => Promise<Result>,
  ): Promise<Result> {
    let result: Result | undefined;
    await this.takeThrough(start, asParts(parts), { accept: async (id) => (result = await accept(id)) });
    return result as Result;
  }

  /** Each step is a list of `EntryEdit`s as JSON. Returns the route of each operation that goes on. */
  async import(into: NonNullable<StagedFile['into']>, steps: string[]): Promise<string[]> {
    const parts = steps.values().map((step) => ({ arrivals: [], edits: JSON.parse(step) as EntryEdit[] }));
    const continued: string[][] = [];
    const onPart = (part: StoredPart): unknown => continued.push(part.continued ?? []);
    await this.takeThrough({ route: '', rows: steps.length, source: {}, into }, parts, {
      onPart,
      ifLost: 'import-cut-short',
    });
    return continued.flat();
  }

  /** Call it after each commit. */
  finishAbandoned(files: FileProgress[] = []): void {
    for (const { id, status, idle } of files) {
      const mayBeInUse = (this.shared || status === 'stored') && idle < ABANDONED_AFTER[status];
      if (mayBeInUse || this.own.has(id)) continue;
      this.own.add(id);
      const finishing = status === 'accepted' ? this.storeParts(id) : this.end(id);
      void finishing
        .catch(() => sleep(ABANDONED_AFTER.staging, undefined, { ref: false }))
        .finally(() => this.own.delete(id));
    }
  }

  private async takeThrough(start: Start, parts: Iterable<Part>, course: Course): Promise<void> {
    const { commits, own } = this;
    const fresh = randomUUID();
    let id: string = fresh;
    own.add(id);
    try {
      own.add((id = await commits.submit('beginFile', { ...start, id })));
      if (id === fresh) {
        for (const part of parts) await commits.submit('stagePart', { ...part, id });
        await (course.accept?.(id) ?? commits.submit('acceptFile', id));
      }
      await this.storeParts(id, course);
    } finally {
      // What is not removed now counts as abandoned. A sender that has gone comes back, and must find its file stored.
      if (!course.sender?.isAbandoned) await this.end(id).catch(() => undefined);
      for (const each of [id, fresh]) own.delete(each);
    }
  }

  private async storeParts(id: string, { onPart, ifLost = 'unavailable' }: Course = {}): Promise<void> {
    for (;;) {
      const part = await this.commits.submitPatiently('storePart', id);
      if (part === undefined) throw new ProblemError(problem('system', ifLost));
      if (part === null) return;
      onPart?.(part);
    }
  }

  private async end(id: string): Promise<void> {
    while (await this.commits.submit('endFile', id));
  }
}
