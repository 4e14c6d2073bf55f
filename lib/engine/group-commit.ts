// Gathers commands while a commit is on its way to the disk, and sends them together as the next one.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { problem, ProblemError } from '../model/problem';
import type { Batch, Call, Committed } from '../writer/batch';
import type { Thread } from './thread';

const MOST_CALLS = 1000;
const QUIET_TURNS = 3;
/** In milliseconds. */
const LONGEST_GATHERING = 5;

interface Waiting extends Call {
  resolve(value: unknown): void;
  reject(error: ProblemError): void;
  /** It shared a commit that a faulty statement spoiled, and now gets one of its own. */
  alone?: boolean;
}

export interface Committer {
  /** Completes a batch at the moment it leaves. */
  compose(calls: Call[]): Batch;
  /** Is told before any caller, and before the next batch is composed. */
  committed(result: Committed): void;
  /** The next batch waits for it. */
  failed(error: ProblemError): Promise<void>;
}

export class GroupCommit {
  private waiting: Waiting[] = [];
  private busy = false;
  private wanted = false;
  private closed = false;

  constructor(
    private readonly thread: Thread,
    private readonly committer: Committer,
    /** The database is a server, where even an empty commit takes many round trips. */
    private readonly distant: boolean,
  ) {}

  /** Resolves once the command is on disk. */
  submit(call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new ProblemError(problem('system', 'store-away', { detail: 'it is closed' }));
      this.waiting.push({ name: call.name, input: call.input, resolve, reject });
      this.request();
    });
  }

  /** Asks for a commit, even if no command waits. */
  request(): void {
    if (this.closed) return;
    this.wanted = true;
    if (this.busy) return;
    this.busy = true;
    void this.run();
  }

  close(): void {
    this.closed = true;
    this.wanted = false;
  }

  private async run(): Promise<void> {
    for (let idle = true; this.wanted || this.waiting.length > 0; idle = false) {
      if (this.distant) await this.gather();
      else if (idle) await nextTurn();
      this.wanted = false;
      await this.commit(this.waiting.splice(0, this.waiting[0]?.alone ? 1 : MOST_CALLS));
    }
    this.busy = false;
  }

  /**
   * A commit's answers bring the next arrivals, and its attempts bring results, a few turns of the event loop later.
   * Waiting for them saves a commit. It sets no timer, so a lone command loses only microseconds.
   */
  private async gather(): Promise<void> {
    const deadline = performance.now() + LONGEST_GATHERING;
    for (let quiet = 0; quiet < QUIET_TURNS && performance.now() < deadline;) {
      const { length } = this.waiting;
      await nextTurn();
      quiet = this.waiting.length > length ? 0 : quiet + 1;
    }
  }

  private async commit(group: Waiting[]): Promise<void> {
    const batch = this.committer.compose(group.map(({ name, input }) => ({ name, input })));
    let result: Committed;
    try {
      result = await this.thread.perform<Committed>({ batch });
    } catch (thrown) {
      const error = ProblemError.from(thrown, 'store-fault');
      if (error.code === 'store-fault' && group.length > 1) {
        this.waiting.unshift(...group.map((waiting) => ({ ...waiting, alone: true })));
        return;
      }
      // Those that gathered meanwhile would only wait for the same failure.
      const refused = error.code === 'store-fault' ? group : [...group, ...this.waiting.splice(0)];
      const noted = this.committer.failed(error);
      for (const waiting of refused) waiting.reject(error);
      return noted;
    }
    this.committer.committed(result);
    for (const [index, answer] of result.answers.entries()) {
      if ('refusal' in answer) group[index]?.reject(new ProblemError(answer.refusal));
      else group[index]?.resolve(answer.value);
    }
  }
}
