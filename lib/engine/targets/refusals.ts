// Tells a 401 that is about one record, or about one call's path, from one that is about the connection's sign-in.

const MOST_REMEMBERED = 1000;
/** For this many milliseconds, a success shows that the sign-in is good. */
const GOOD_FOR = 60_000;

export class Refusals {
  /** The operations that were refused, and whether another has been taken since. */
  private readonly operations = new Map<number, boolean>();
  /** The call nodes that have been refused alone, and have had no answer but that since. */
  private readonly nodes = new Set<string>();
  private succeededAt = 0;

  has(operation: number): boolean {
    return this.operations.has(operation);
  }

  /** Notes a refusal. Returns whether the target is known to take others. */
  isAlone(operation: number, node: string): boolean {
    if (this.operations.get(operation)) this.nodes.add(node);
    else if (!this.nodes.has(node) || Date.now() - this.succeededAt > GOOD_FOR) {
      if (this.operations.size < MOST_REMEMBERED) this.operations.set(operation, false);
      return false;
    }
    this.operations.delete(operation);
    return true;
  }

  /** The node has had an answer that is no 401. */
  noteTaken(node: string): void {
    this.nodes.delete(node);
    this.succeededAt = Date.now();
  }

  noteSuccess(operation: number): void {
    this.operations.delete(operation);
  }

  noteRecovery(): void {
    for (const id of this.operations.keys()) this.operations.set(id, true);
  }
}
