// The attempts that this process works on: from the commit that begins each to the commit that settles it.
import { EventEmitter } from 'node:events';
import type { Claim, HeldAttempt } from '../model/batch';
import type { Settlement } from '../model/commands';
import { problem, ProblemError } from '../model/problem';
import type { GroupCommit } from './group-commit';
import type { LiveRoute } from './live-route';
import { OpenAttempt, type AttemptOwner } from './open-attempt';

/**
 * An idle attempt gives up its slot of `concurrency`, but its record stays in memory. Past either limit, further
 * attempts keep their slots.
 */
const MOST_IDLE = 5000;
const MOST_IDLE_CHARACTERS = 32 * 1024 * 1024;

const countByRoute = (attempts: Iterable<OpenAttempt>): Map<string, number> => {
  const counts = new Map<string, number>();
  for (const { claim } of attempts) counts.set(claim.route, (counts.get(claim.route) ?? 0) + 1);
  return counts;
};

/** Emits `settled` with an operation that a caller waits for, once an attempt of it has been settled. */
export class Attempts extends EventEmitter<{ settled: [number] }> implements AttemptOwner {
  private readonly held = new Set<OpenAttempt>();
  /** Claimed attempts whose messages have not been sent, because one that is suspected of crashes must run alone. */
  private waiting: OpenAttempt[] = [];
  private suspects = 0;
  private readonly idle = new Set<OpenAttempt>();
  private idleCharacters = 0;

  constructor(
    private readonly routes: ReadonlyMap<string, LiveRoute>,
    private readonly commits: GroupCommit,
  ) {
    super();
    this.setMaxListeners(0);
  }

  /** True while an operation that is suspected of crashing the process is held. No other attempt begins meanwhile. */
  get isolating(): boolean {
    return this.suspects > 0;
  }

  list(): HeldAttempt[] {
    return [...this.held].map(({ claim: { operation, attempt } }) => ({ operation, attempt }));
  }

  busyByRoute(): Map<string, number> {
    return countByRoute([...this.held].filter((attempt) => !attempt.ended && !this.idle.has(attempt)));
  }

  idleByRoute(): Map<string, number> {
    return countByRoute(this.idle);
  }

  setIdle(attempt: OpenAttempt, idle: boolean): void {
    const { length } = attempt.claim.record;
    if (!idle) {
      if (this.idle.delete(attempt)) this.idleCharacters -= length;
    } else if (!this.idle.has(attempt) && this.idle.size < MOST_IDLE && this.idleCharacters < MOST_IDLE_CHARACTERS) {
      this.idle.add(attempt);
      this.idleCharacters += length;
      this.commits.poll();
    }
  }

  of(routes: ReadonlySet<string>): OpenAttempt[] {
    return [...this.held].filter(({ claim }) => routes.has(claim.route));
  }

  /**
   * Registers the claims at once, so that the next heartbeat lists them. Their messages are sent on a later turn of the
   * event loop, so that they do not delay the next commit.
   */
  adopt(claims: Claim[]): void {
    if (claims.length === 0) return;
    for (const claim of claims) {
      const attempt = new OpenAttempt(claim, this);
      this.held.add(attempt);
      this.waiting.push(attempt);
      if (claim.suspect) this.suspects += 1;
    }
    setImmediate(this.sendWaiting);
  }

  private readonly sendWaiting = (): void => {
    const { waiting } = this;
    const crowded = this.isolating && this.held.size > 1;
    this.waiting = crowded ? waiting.filter(({ claim }) => claim.suspect) : [];
    for (const attempt of waiting) if (!attempt.ended && !(crowded && attempt.claim.suspect)) this.send(attempt);
  };

  private send(attempt: OpenAttempt): void {
    const route = this.routes.get(attempt.claim.route);
    if (!route) return attempt.end({ outcome: 'unknown', problem: problem('system', 'interrupted') });
    attempt.startClock(route.policy.timeout);
    try {
      route.begin(attempt);
    } catch (error) {
      attempt.end({ outcome: 'clarify', problem: ProblemError.from(error).problem });
    }
  }

  /**
   * Stores a result, and keeps trying while the store is unavailable, so that no finished attempt is repeated. If the
   * store refuses the result, the attempt is no longer held, and is recovered like one whose process has died.
   */
  async settle(attempt: OpenAttempt, settlement: Settlement): Promise<void> {
    const { stored, claim } = attempt;
    // A late result could otherwise be stored before the first one, and be taken for it.
    if (stored) await stored;
    const timeLeft = (await this.commits.submitPatiently('settle', settlement)) ?? 0;
    attempt.obsoleteAt = Math.min(attempt.obsoleteAt, performance.now() + timeLeft);
    if (claim.awaited) this.emit('settled', claim.operation);
    if (!this.held.delete(attempt)) return;
    if (claim.suspect) {
      this.suspects -= 1;
      this.commits.poll();
    }
    if (this.waiting.length > 0) this.sendWaiting();
  }
}
