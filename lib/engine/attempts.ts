// The attempts that this process works on: from the commit that begins each to the commit that settles it.
import { problem, ProblemError } from '../model/problem';
import type { Claim } from './lifecycle/claim';
import type { Held, Settlement } from './lifecycle/settle';
import type { LiveRoute } from './live-route';
import { OpenAttempt } from './open-attempt';

export class Attempts {
  private readonly held = new Set<OpenAttempt>();
  /** Held attempts that have not been sent, because a suspect must run alone. */
  private waiting: OpenAttempt[] = [];
  private suspects = 0;

  constructor(
    private readonly routes: ReadonlyMap<string, LiveRoute>,
    private readonly settle: (settlement: Settlement, claim: Claim) => Promise<void>,
  ) {}

  /** While the process may die of one operation, no other is put at risk. */
  get isolating(): boolean {
    return this.suspects > 0;
  }

  list(): Held[] {
    return [...this.held].map(({ claim: { operation, attempt } }) => ({ operation, attempt }));
  }

  openByRoute(): Map<string, number> {
    const open = new Map<string, number>();
    for (const { ended, claim } of this.held) if (!ended) open.set(claim.route, (open.get(claim.route) ?? 0) + 1);
    return open;
  }

  of(routes: ReadonlySet<string>): OpenAttempt[] {
    return [...this.held].filter(({ claim }) => routes.has(claim.route));
  }

  /** Takes charge at once, so that the next commit knows. The messages leave after that commit has. */
  hold(claims: Claim[]): void {
    if (claims.length === 0) return;
    for (const claim of claims) {
      const attempt = new OpenAttempt(claim, this.report);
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

  private readonly report = (attempt: OpenAttempt, settlement: Settlement): void => {
    // While the store is away, a late result could overtake the first and pass for it.
    if (attempt.stored) return void attempt.stored.then(() => this.settle(settlement, attempt.claim));
    attempt.stored = this.settle(settlement, attempt.claim).then(() => {
      this.held.delete(attempt);
      if (attempt.claim.suspect) this.suspects -= 1;
      if (this.waiting.length > 0) this.sendWaiting();
    });
  };
}
