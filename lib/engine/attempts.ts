// The attempts that this process works on: from the commit that begins each to the commit that settles it.
import { EventEmitter } from 'node:events';
import type { Claim, HeldAttempt } from '../model/batch';
import type { Settlement } from '../model/commands';
import { problem, ProblemError } from '../model/problem';
import type { GroupCommit } from './group-commit';
import type { LiveRoute } from './live-route';
import { OpenAttempt, type AttemptOwner } from './open-attempt';

/** Idle attempts hold their records in memory. Past either limit, further ones keep their slots. */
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
  /** Held attempts that have not been sent, because a suspect must run alone. */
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

  /** While the process may die of one operation, no other is put at risk. */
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

  /** Takes charge at once, so that the next commit knows. The messages leave after that commit has. */
  hold(claims: Claim[]): void {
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
   * Stores a result, however long the store is away, so that its absence repeats no attempt. An attempt whose result
   * the store refuses is no longer held, and is recovered as lost.
   */
  async settle(attempt: OpenAttempt, settlement: Settlement): Promise<void> {
    const { stored, claim } = attempt;
    // A late result could otherwise overtake an earlier one, and pass for it.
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
