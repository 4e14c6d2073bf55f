import { problem, ProblemError, type Problem } from '../model/problem';
import type { Result, StoredRecord } from '../model/work';
import { decode, encode } from '../store/encoding';
import type { Claim } from './lifecycle/claim';
import type { Settlement } from './lifecycle/settle';

/** The longest wait that a timer can hold. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** An attempt under way in this process. Its first result settles it, and one more is recorded as late. */
export class OpenAttempt {
  ended = false;
  /** What the timeout means, where it does not mean a retry. */
  atTimeout: Result | undefined;
  /** How far it has come, for the timeout to say. */
  progress: Problem | undefined;
  /** Is told the first result. */
  onEnd: ((result: Result) => void) | undefined;
  /** Resolves once its first result is on disk. */
  stored: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private first: Result | undefined;
  private lateReported = false;

  constructor(
    readonly claim: Claim,
    private readonly report: (attempt: OpenAttempt, settlement: Settlement) => void,
  ) {}

  /** A fresh copy of the stored original. */
  record(): StoredRecord {
    return decode<StoredRecord>(this.claim.record);
  }

  startClock(timeout: number): void {
    const expire = (): void => {
      const cause = problem('target', 'timeout', { seconds: timeout / 1000 }, this.progress && [this.progress]);
      this.end(this.atTimeout ?? { outcome: 'retry', problem: cause });
    };
    this.timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMER)).unref();
  }

  end(result: Result, payload?: unknown): void {
    const { operation, attempt, awaited } = this.claim;
    if (this.ended) {
      // One failure is often reported twice: as an error, and by its message reaching the result node.
      const echo = result.outcome === this.first?.outcome && this.first.problem?.code !== 'timeout';
      if (echo || this.lateReported) return;
      this.lateReported = true;
      this.report(this, { operation, attempt, result });
      return;
    }
    this.ended = true;
    this.first = result;
    clearTimeout(this.timer);
    const output = awaited && attempt === 1 && payload !== undefined ? encodeOutput(payload) : undefined;
    this.report(this, { operation, attempt, result, output });
    this.onEnd?.(result);
  }
}

/** A payload that cannot be kept must not undo the attempt that made it. */
function encodeOutput(payload: unknown): string {
  try {
    return encode(payload);
  } catch (error) {
    return encode({ error: ProblemError.from(error).message });
  }
}
