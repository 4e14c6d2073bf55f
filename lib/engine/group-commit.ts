// Gathers commands while a commit is on its way to the disk, and sends them together as the next one.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Batch, CommandRequest, Committed } from '../model/batch';
import type { CommandName, InputOf, OutputOf } from '../model/commands';
import { problem, ProblemError } from '../model/problem';
import type { Thread } from './thread';

const MOST_CALLS = 1000;
/** How many milliseconds a patient command waits before it tries again. */
const RETRY_PAUSE = 1000;
const QUIET_TURNS = 3;
/** In milliseconds. */
const LONGEST_GATHERING = 5;

interface Waiting extends CommandRequest {
  resolve(value: unknown): void;
  reject(error: ProblemError): void;
  /** It shared a commit that a faulty statement spoiled, and now gets one of its own. */
  alone?: boolean;
}

export interface Committer {
  /** Completes a batch at the moment it leaves. */
  compose(calls: CommandRequest[], poll: boolean): Batch;
  /** Is told before any caller, and before the next batch is composed. */
  committed(result: Committed): void;
  /** The next batch waits for it. */
  failed(error: ProblemError): Promise<void>;
}

export class GroupCommit {
  private waiting: Waiting[] = [];
  private busy = false;
  private wanted = false;
  private pollWanted = false;
  private closed = false;

  constructor(
    private readonly thread: Thread,
    private readonly committer: Committer,
    /** The database is a server, where even an empty commit takes many round trips. */
    private readonly remote: boolean,
  ) {}

  /** Resolves once the command is on disk. Rejects with a ProblemError. */
  submit<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new ProblemError(problem('system', 'store-away', { detail: 'it is closed' }));
      this.waiting.push({ name, input, resolve, reject });
      this.request();
    });
  }

  /** Keeps trying while the store is away. Resolves with undefined if the command is refused, or the engine closes. */
  async submitPatiently<Name extends CommandName>(
    name: Name,
    input: InputOf<Name>,
  ): Promise<OutputOf<Name> | undefined> {
    while (!this.closed) {
      try {
        return await this.submit(name, input);
      } catch (error) {
        const { code, problem: cause } = ProblemError.from(error);
        if (code === 'store-fault' || cause.class !== 'system') return undefined;
        await sleep(RETRY_PAUSE, undefined, { ref: false });
      }
    }
    return undefined;
  }

  /** Asks for a commit that looks at every route for attempts to begin. */
  poll(): void {
    this.pollWanted = true;
    this.request();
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
      if (this.remote) await this.gather();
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
    const batch = this.committer.compose(
      group.map(({ name, input }) => ({ name, input })),
      this.pollWanted,
    );
    this.pollWanted = false;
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
      this.pollWanted = true;
      const noted = this.committer.failed(error);
      for (const waiting of refused) waiting.reject(error);
      return noted;
    }
    this.committer.committed(result);
    for (const [index, answer] of result.results.entries()) {
      if ('refusal' in answer) group[index]?.reject(new ProblemError(answer.refusal));
      else group[index]?.resolve(answer.value);
    }
  }
}
