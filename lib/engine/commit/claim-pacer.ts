// Remembers from commit to commit which routes wait for memory, and how much the next commit may claim.
import type { ClaimLimits, CommitResult } from '../../model/protocol/commit';
import { hasRoom, type Memory } from '../../model/protocol/memory';

const SMALLEST_SCALE = 1 / 1024;

export class ClaimPacer {
  /** The size of each held-back route's next record. The route that has waited longest comes first. */
  private readonly heldBack = new Map<string, number>();
  private serving: string[] = [];
  private scale = 1;

  /** Orders the routes of the next commit, so that memory that has become free goes to those that wait for it. */
  serve(routes: string[]): string[] {
    const waiting = [...this.heldBack.keys()].filter((id) => routes.includes(id));
    return (this.serving = waiting.length > 0 ? [...new Set([...waiting, ...routes])] : routes);
  }

  /** The held-back routes that can go on now. No command need concern them: another route may have freed the memory. */
  ready(memory: Memory): string[] {
    return [...this.heldBack].flatMap(([route, size]) =>
      this.serving.includes(route) && hasRoom(memory, route, size) ? route : [],
    );
  }

  limits(memory: Memory): ClaimLimits {
    return { memory, heldBack: this.heldBack, scale: this.scale };
  }

  committed({ routes, claims, heldBack }: CommitResult): void {
    this.scale = Math.min(1, this.scale * 2);
    for (const id of this.heldBack.keys()) {
      const checked = this.serving.includes(id) && routes.some((route) => route.id === id);
      if (checked && (!heldBack.has(id) || claims.some(({ route }) => route === id))) this.heldBack.delete(id);
    }
    for (const [route, size] of heldBack) this.heldBack.set(route, size);
  }

  /** What the commit claimed may be why it failed. */
  failed(): void {
    this.scale = Math.max(SMALLEST_SCALE, this.scale / 4);
  }
}
