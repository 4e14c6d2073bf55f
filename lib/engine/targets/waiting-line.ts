// The requests that wait in memory for one target. Live ones go first, and within each class the routes take turns.

/** Of this many turns, one goes to a run or a bulk action. */
const TURN_OF_BULK = 5;

interface Member {
  caller: { route: string; isBulk: boolean };
}

export class WaitingLine<Waiter extends Member> {
  /** The route that is next comes first. */
  private readonly byRoute = { live: new Map<string, Set<Waiter>>(), bulk: new Map<string, Set<Waiter>>() };
  readonly counts = { live: 0, bulk: 0 };
  private passedOver = 0;

  get length(): number {
    return this.counts.live + this.counts.bulk;
  }

  add(waiter: Waiter): void {
    const { route, isBulk } = waiter.caller;
    const kind = isBulk ? 'bulk' : 'live';
    this.byRoute[kind].set(route, (this.byRoute[kind].get(route) ?? new Set<Waiter>()).add(waiter));
    this.counts[kind] += 1;
  }

  /** Returns whether it was waiting. */
  remove(waiter: Waiter): boolean {
    const { route, isBulk } = waiter.caller;
    const kind = isBulk ? 'bulk' : 'live';
    const own = this.byRoute[kind].get(route);
    if (!own?.delete(waiter)) return false;
    if (own.size === 0) this.byRoute[kind].delete(route);
    this.counts[kind] -= 1;
    return true;
  }

  /** How many would go before a new one. */
  ahead({ route, isBulk }: Member['caller']): number {
    const routes = this.byRoute[isBulk ? 'bulk' : 'live'];
    const turns = (routes.get(route)?.size ?? 0) + 1;
    let ahead = isBulk ? this.counts.live - 1 : -1;
    for (const own of routes.values()) ahead += Math.min(own.size, turns);
    return ahead + 1;
  }

  /** Takes out the next of those that may go. Only each route's first is asked. */
  take(mayGo: (waiter: Waiter) => boolean): Waiter | undefined {
    for (const kind of this.passedOver >= TURN_OF_BULK - 1
      ? (['bulk', 'live'] as const)
      : (['live', 'bulk'] as const)) {
      const routes = this.byRoute[kind];
      for (const [route, own] of routes) {
        const [first] = own;
        if (!first || !mayGo(first)) continue;
        this.remove(first);
        if (routes.delete(route)) routes.set(route, own);
        this.passedOver = kind === 'live' && this.counts.bulk > 0 ? this.passedOver + 1 : 0;
        return first;
      }
    }
    return undefined;
  }

  all(): Waiter[] {
    return [...this.byRoute.live.values(), ...this.byRoute.bulk.values()].flatMap((own) => [...own]);
  }
}
