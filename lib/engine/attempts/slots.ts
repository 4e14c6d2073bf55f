// One route's claims that wait for a slot, and how many of them the next commit should bring.
import { MOST_PREFETCHED, type PrefetchRequest } from '../../model/protocol/prefetch';
import type { OpenAttempt } from './open-attempt';

/** In milliseconds for each write. Several such attempts pass through a slot between two commits. */
const QUICK = 20;
/** In milliseconds. Such an attempt asks for one claim, to follow it. Beside a longer one, the wait for a commit hardly counts. */
const SHORT = 200;
/** Without further quick attempts, the number that is wanted halves in this many milliseconds. */
const HALF_LIFE = 50;
/** A claim that has waited this many milliseconds is requeued, so that no work counts as running for long before it is. */
const LONGEST_WAIT = 250;

export interface SlotUser {
  begin(attempt: OpenAttempt): void;
  requeue(attempts: OpenAttempt[]): void;
}

export class Slots {
  private readonly waiting: OpenAttempt[] = [];
  /** Slots that the store counts as this instance's and that no attempt has. Below 0, the store has taken some away, or idle attempts have woken. */
  private free = 0;
  /** How far below 0 that was when the last commit left, which that commit's grant allows for. */
  private overdrawn = 0;
  /** Claims have been requeued since the last commit left. Those that it brings must not overtake them. */
  private requeuing = false;
  /** Since the last commit left, an attempt has failed or a claim was late. So the claims that it brings may not wait. */
  private isRecalled = false;
  private quickEnds = 0;
  private shortEnds = 0;
  private wanted = 0;
  private askedAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly user: SlotUser) {}

  /** Whether they will last until a commit that nobody hurries. Quick attempts would use up the last one at once. */
  get hasClaims(): boolean {
    return this.waiting.length > (this.wanted >= 1 ? 1 : 0);
  }

  /** Call it as a commit leaves, which takes over the free slots. Returns nothing if the route need not prefetch. */
  request(now: number): PrefetchRequest | undefined {
    // The claims must last for this commit and the next, and their number must be able to grow. Going by the last commit
    // alone, few claims would make for small commits, and those for few claims.
    const earlier = this.wanted * 0.5 ** ((now - this.askedAt) / HALF_LIFE);
    this.wanted = Math.min(MOST_PREFETCHED, Math.max(earlier + this.quickEnds, 4 * this.quickEnds));
    this.askedAt = now;
    this.free = this.overdrawn = Math.min(this.free, 0);
    const { length: waiting } = this.waiting;
    const wanted = Math.max(Math.floor(this.wanted), this.shortEnds && waiting + this.shortEnds);
    this.quickEnds = this.shortEnds = 0;
    this.requeuing = this.isRecalled = false;
    return waiting + wanted > 0 ? { waiting, wanted: Math.min(MOST_PREFETCHED, wanted) } : undefined;
  }

  /** A commit has brought these claims, and this many further slots. */
  adopt(attempts: OpenAttempt[], granted: number): void {
    this.waiting.push(...attempts);
    // A target keeps a place for each operation that was parked.
    if (attempts.some(({ claim }) => claim.unparked))
      this.waiting.sort((a, b) => Number(!a.claim.unparked) - Number(!b.claim.unparked));
    if (this.requeuing) return this.requeue();
    this.change(granted - this.overdrawn);
    if (this.isRecalled && attempts.length > 0) this.requeue();
    this.watch();
  }

  /** An attempt that had a slot has ended after so many milliseconds. */
  ended(duration: number, writes: number): void {
    if (duration <= QUICK * Math.max(1, writes)) this.quickEnds += 1;
    else if (duration <= SHORT) this.shortEnds += 1;
    this.change(1);
  }

  /** Adds free slots, or takes some, and begins the claims that then have one. */
  change(by: number): void {
    this.free += by;
    if (this.free > 0) this.requeueIfLate();
    for (; this.free > 0 && this.waiting[0]; this.free--) this.user.begin(this.waiting.shift() as OpenAttempt);
  }

  /** Requeues all claims that wait. Only further quick or short attempts make the route prefetch again. */
  requeue(): void {
    this.wanted = this.quickEnds = this.shortEnds = 0;
    this.isRecalled = true;
    if (this.waiting.length === 0) return;
    this.requeuing = true;
    this.user.requeue(this.waiting.splice(0));
  }

  /** Returns how long the oldest claim may still wait. A process that was frozen must not rely on its timer. */
  private requeueIfLate(): number {
    const oldest = this.waiting.find(({ claim }) => !claim.unparked) ?? this.waiting[0];
    const left = oldest ? oldest.adoptedAt + LONGEST_WAIT - performance.now() : Infinity;
    if (left <= 0) this.requeue();
    return left;
  }

  private watch(): void {
    if (this.timer) return;
    const left = this.requeueIfLate();
    if (this.waiting.length === 0) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.watch();
    }, left).unref();
  }
}
