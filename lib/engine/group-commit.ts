// Gathers commands while a commit is on its way to the disk, and sends them together as the next one.
import { problem, ProblemError } from '../model/problem';
import type { Batch, Call, Committed } from './lifecycle/batch';
import type { Thread } from './thread/thread';

const MOST_CALLS = 1000;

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
    setImmediate(() => void this.run());
  }

  close(): void {
    this.closed = true;
    this.wanted = false;
  }

  private async run(): Promise<void> {
    while (this.wanted || this.waiting.length > 0) {
      this.wanted = false;
      await this.commit(this.waiting.splice(0, this.waiting[0]?.alone ? 1 : MOST_CALLS));
    }
    this.busy = false;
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
