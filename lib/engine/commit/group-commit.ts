// Gathers commands while a commit is on its way to the disk, and sends them together as the next one.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { problem, ProblemError } from '../../model/problems/problem';
import type { CommandName, InputOf, OutputOf } from '../../model/protocol/commands';
import type { Commit, CommandRequest, CommitResult } from '../../model/protocol/commit';
import { isPlainWrite, writeChangesOf } from '../../model/protocol/write-changes';
import { MEMORY_LIMIT } from '../memory-limit';
import { bytesOfCommand, CommandQueue, MOST_BYTES, type QueuedCommand } from './command-queue';
import type { Thread } from './thread';

/** How many milliseconds `submitPatiently` waits before it tries again. */
const RETRY_PAUSE = 1000;
const QUIET_TURNS = 3;
/** In milliseconds. */
const LONGEST_GATHERING = 5;
/** How many milliseconds a deferrable command waits for another, whose commit it can share. */
const LONGEST_DEFERRAL = 2;
/**
 * The same, while commits of writes alone follow one another. From `behindWrites` on, it leaves as one of those returns,
 * since no call waits for the store while those writes are at their targets.
 */
const BESIDE_WRITES = { behindWrites: 25, longest: 40 };

interface Waiting extends QueuedCommand {
  resolve(value: unknown): void;
  reject(error: ProblemError): void;
}

export interface Committer {
  /** Completes a commit at the moment it leaves. */
  compose(commands: CommandRequest[], poll: boolean): Commit;
  /** Is called before any command is resolved, and before the next commit is composed. */
  committed(result: CommitResult, commit: Commit): void;
  /** The next commit waits until the returned promise resolves. */
  failed(error: ProblemError): Promise<void>;
}

export interface Submission extends Pick<CommandRequest, 'carried'> {
  /** Nobody waits for it, so a commit of its own would only be in the way of a sender's next message. */
  deferrable?: boolean;
}

export class GroupCommit {
  private readonly waiting = new CommandQueue<Waiting>();
  private busy = false;
  /** A whole commit is due. */
  private wanted = false;
  /** A call waits for its write's commit. */
  private writesWanted = false;
  private pollWanted = false;
  private closed = false;
  private deferral: NodeJS.Timeout | undefined;
  private deferredAt = 0;
  private writesSentAt = -Infinity;

  constructor(
    private readonly thread: Thread,
    private readonly committer: Committer,
    /** The database is a server, where even an empty commit takes many round trips. */
    private readonly remote: boolean,
  ) {}

  /** Resolves once the command is on disk. Rejects with a ProblemError. */
  submit<Name extends CommandName>(
    name: Name,
    input: InputOf<Name>,
    { deferrable, carried }: Submission = {},
  ): Promise<OutputOf<Name>> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new ProblemError(problem('system', 'store-away', { detail: 'it is closed' }));
      const command = { name, input, carried, bytes: 0, isPlainWrite: false, isDeferred: false, resolve, reject };
      command.bytes = bytesOfCommand(command);
      command.isPlainWrite = isPlainWrite(command);
      command.isDeferred = deferrable === true && (command.isPlainWrite || name === 'settle');
      this.waiting.push(command);
      if (!command.isDeferred) this.request(command.isPlainWrite);
      else if (!this.deferral) {
        this.deferredAt = performance.now();
        const { longest } = BESIDE_WRITES;
        this.defer(this.deferredAt - this.writesSentAt < longest ? longest : LONGEST_DEFERRAL);
      }
    });
  }

  /**
   * Retries while the store is unavailable. Resolves with undefined if the command is refused, or the engine closes.
   */
  async submitPatiently<Name extends CommandName>(
    name: Name,
    input: InputOf<Name>,
    submission?: Submission,
  ): Promise<OutputOf<Name> | undefined> {
    while (!this.closed) {
      try {
        return await this.submit(name, input, submission);
      } catch (error) {
        const { code, problem: cause } = ProblemError.from(error);
        if (code === 'store-fault' || cause.class !== 'system') return undefined;
        await sleep(RETRY_PAUSE, undefined, { ref: false });
      }
    }
    return undefined;
  }

  /** Throws if more waits for the disk than memory allows, and a route has its part in that. For callers who can retry. */
  checkRoom(route: string): void {
    if (this.waiting.bytes > MEMORY_LIMIT && this.waiting.weighsOn(route))
      throw new ProblemError(problem('system', 'unavailable'));
  }

  /** Whether more waits than the next two commits will take. */
  get isBehind(): boolean {
    return this.waiting.bytes > 2 * MOST_BYTES;
  }

  /** Asks for a commit that checks every route for due work. */
  poll(): void {
    this.pollWanted = true;
    this.request();
  }

  /** Asks for a commit, even if no command waits. */
  request(onlyWrites = false): void {
    if (this.closed) return;
    if (onlyWrites) this.writesWanted = true;
    else this.wanted = true;
    if (this.busy) return;
    this.busy = true;
    void this.run();
  }

  close(): void {
    if (this.deferral) this.request();
    this.closed = true;
    this.wanted = false;
  }

  /** Commands that a commit has left or put back are due at once, unless a deferral is about to end anyway. */
  private get isDue(): boolean {
    return this.wanted || this.writesWanted || (this.waiting.length > 0 && (this.closed || !this.deferral));
  }

  private defer(delay: number | undefined): void {
    clearTimeout(this.deferral);
    this.deferral = delay === undefined ? undefined : setTimeout(() => this.request(), Math.max(0, Math.round(delay)));
  }

  private async run(): Promise<void> {
    for (let idle = true; this.isDue; idle = false) {
      if (this.remote || !this.wanted) await this.gather();
      else if (idle) await nextTurn();
      const writes = this.writesWanted ? this.waiting.takeWrites() : [];
      if (writes.length === 0 || (await this.passOthers(writes))) await this.sendAll();
    }
    this.busy = false;
  }

  /**
   * Commits the writes first, so that they are at their targets during the longer commit of the rest. Returns whether that
   * is to follow at once.
   */
  private async passOthers(writes: Waiting[]): Promise<boolean> {
    const isRestDeferred = this.waiting.length > 0 && !this.wanted;
    this.writesWanted = false;
    this.writesSentAt = performance.now();
    this.defer(isRestDeferred ? this.deferredAt + BESIDE_WRITES.longest - this.writesSentAt : undefined);
    await this.sendWrites(writes);
    return this.wanted || (isRestDeferred && performance.now() - this.deferredAt >= BESIDE_WRITES.behindWrites);
  }

  private sendAll(): Promise<void> {
    this.wanted = this.writesWanted = false;
    this.defer(undefined);
    return this.send(this.waiting.take());
  }

  /**
   * A few turns of the event loop after a commit, its callers send their next messages and its attempts end. Waiting
   * for those commands saves a commit, which on a local disk is worth it only for writes. No timer is set, so a lone command loses only microseconds.
   */
  private async gather(): Promise<void> {
    const deadline = performance.now() + LONGEST_GATHERING;
    for (let quiet = 0; quiet < QUIET_TURNS && performance.now() < deadline;) {
      const { length } = this.waiting;
      await nextTurn();
      quiet = this.waiting.length > length ? 0 : quiet + 1;
    }
  }

  /** Whatever goes wrong is left to a whole commit, to which the same commands are no harm. */
  private async sendWrites(group: Waiting[]): Promise<void> {
    const isStored = await this.thread.perform<boolean>({ writes: writeChangesOf(group) }).catch(() => false);
    if (isStored) for (const waiting of group) waiting.resolve({});
    else this.waiting.putBack(group);
    this.wanted ||= !isStored;
  }

  private async send(group: Waiting[]): Promise<void> {
    const commit = this.committer.compose(
      group.map(({ name, input, carried }) => (carried ? { name, input, carried } : { name, input })),
      this.pollWanted,
    );
    this.pollWanted = false;
    this.wanted ||= this.waiting.length > 0;
    let result: CommitResult;
    try {
      result = await this.thread.perform<CommitResult>({ commit });
    } catch (thrown) {
      const error = ProblemError.from(thrown, 'store-fault');
      if (error.code === 'store-fault' && group.length > 1) {
        this.waiting.putBack(group.map((waiting) => ({ ...waiting, alone: true })));
        this.wanted = true;
        return;
      }
      // If the store is unavailable, the commands that were queued meanwhile would only meet the same failure.
      const refused = error.code === 'store-fault' ? group : [...group, ...this.waiting.takeAll()];
      this.waiting.failed(group);
      this.pollWanted = true;
      const noted = this.committer.failed(error);
      for (const waiting of refused) waiting.reject(error);
      return noted;
    }
    this.waiting.committed(group);
    this.committer.committed(result, commit);
    for (const [index, outcome] of result.results.entries()) {
      if ('refusal' in outcome) group[index]?.reject(new ProblemError(outcome.refusal));
      else group[index]?.resolve(outcome.value);
    }
  }
}
