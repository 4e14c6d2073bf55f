import { LONGEST_TIMER } from '../engine/attempts/open-attempt';
import type { Incoming } from '../intake/incoming';
import { secretsOfRecord } from '../masking/collect';
import { maskedResult } from '../masking/result';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import type { Result } from '../model/work/attempts';
import type { Policy } from '../model/work/routes';
import type { Run } from '../model/work/runs';

/** One request to a source, from the trigger's message until the records are stored. */
export class PageRequest {
  /** What the message that has started the run gives to each request. */
  given: Record<string, unknown> = {};
  /** What the source gave as `msg.nextPage`. */
  next: unknown;
  /** Why a further page that the source has announced is not asked for, unless `next` is set. */
  unfollowed: Problem | undefined;
  /** Why this may not be the last page, although it names no next. */
  doubt: Problem | undefined;
  /** The source has answered that the page is as it was. */
  notModified = false;
  /** What the source has said went wrong, although its status was a success. */
  sourceError: Problem | undefined;
  private readonly outcome = Promise.withResolvers<Result>();
  private readonly timer: NodeJS.Timeout;
  /** The parts of a page are stored one after the other, so that they keep their order. */
  private storing: Promise<void> = Promise.resolve();
  private unstored = 0;
  private waiting = 0;
  private last: Result | undefined;

  constructor(
    readonly run: Run,
    /** What the last page gave as `next`, or null for the first. */
    readonly token: unknown,
    /** That of the route by which it is retried. */
    readonly policy: Policy,
    timeout: number,
    private readonly storeRecords: (incoming: Incoming, alone: boolean) => Promise<void>,
    /** Is called with a failure that comes after the page was completed. */
    private readonly failLate: (result: Result) => void,
  ) {
    const expire = (): void => {
      // Time spent waiting for room in the store, or for a turn at the source, does not count against its timeout.
      if (this.unstored + this.waiting > 0) this.timer.refresh();
      else this.end({ outcome: 'retry', problem: problem('target', 'source-timeout', { seconds: timeout / 1000 }) });
    };
    this.timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMER)).unref();
  }

  /** It has failed, and may be asked for again, so what it still brings does not count. */
  get failed(): boolean {
    return this.last !== undefined && this.last.outcome !== 'completed';
  }

  setWaiting(waits: boolean): void {
    this.waiting += waits ? 1 : -1;
    if (!waits && !this.last) this.timer.refresh();
  }

  /** Stores what the source handed over. With `alone`, a payload that is no list is one record. Never rejects. */
  store(incoming: Incoming, alone: boolean): Promise<void> {
    this.unstored += 1;
    this.storing = this.storing
      .then(() => (this.failed ? undefined : this.storeRecords(incoming, alone)))
      .catch((error: unknown) =>
        this.end({ outcome: 'failed', problem: ProblemError.from(error).problem }, () =>
          secretsOfRecord(incoming.record),
        ),
      )
      .finally(() => (this.unstored -= 1));
    return this.storing;
  }

  /** `secrets` are those that the result may repeat, such as the source's credentials. */
  end(given: Result, secrets?: () => string[]): void {
    const result = maskedResult(given, secrets);
    if (this.sourceError) this.sourceError = maskedResult({ problem: this.sourceError }, secrets).problem;
    if (this.last) {
      if (this.last.outcome !== 'completed' || result.outcome === 'completed') return;
      this.failLate(result);
    }
    this.last = result;
    clearTimeout(this.timer);
    this.outcome.resolve(result);
  }

  /** Resolves once the page has ended and whatever it brought is stored. */
  async result(): Promise<Result> {
    const result = await this.outcome.promise;
    await this.storing;
    return this.last ?? result;
  }
}
