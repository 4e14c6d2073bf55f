// The timers that a Function's code has set for one message.

/** Node.js has no public way to ask a timer when it is due, or whether it has run or been cleared. */
export interface Timer {
  _idleTimeout: number;
  _repeat: number | null;
  _destroyed: boolean;
}

/** What the code may still do after a timer, and the attempt must have time for, in milliseconds. */
const MARGIN = 250;

export class OwnTimers {
  private timers: { timer: Timer; setAt: number }[] = [];
  private lastSentAt: number | undefined;
  /** The code has sent after it had returned. */
  sendsLater = false;

  add(timer: Timer): void {
    this.timers.push({ timer, setAt: performance.now() });
  }

  noteSend(isLater: boolean): void {
    this.lastSentAt = performance.now();
    this.sendsLater ||= isLater;
  }

  /**
   * Whether the message waits for one of them. Once it has been sent on, two kinds have other business: a timer that
   * outlasts the attempt, as one that lets a token expire, and an interval that has stopped sending.
   */
  arePending(timeLeft: number): boolean {
    this.timers = this.timers.filter(({ timer }) => !timer._destroyed);
    const { lastSentAt } = this;
    if (lastSentAt === undefined) return this.timers.length > 0;
    const now = performance.now();
    return this.timers.some(({ timer: { _idleTimeout: delay, _repeat: repeats }, setAt }) => {
      const dueAt = repeats ? Math.max(setAt, lastSentAt) + 2 * delay + MARGIN : setAt + delay;
      return (!repeats || now < dueAt) && (this.sendsLater || dueAt + MARGIN < now + timeLeft);
    });
  }
}
