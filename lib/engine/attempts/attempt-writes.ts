// What one attempt knows of its operation's writes, and which of them its messages have come to.
import { isInDoubt, type WriteHead } from '../../model/work/writes';

const NONE: ReadonlyMap<string, WriteHead[]> = new Map();

export class AttemptWrites {
  private readonly byName = new Map<string, WriteHead>();
  /** Those from earlier attempts, by the id of their node. */
  private readonly earlier = NONE;
  private readonly earlierByDigest = NONE;
  private readonly earlierByPosition = NONE;
  /** By digest, the name of the last that has left. */
  private readonly latest = new Map<string, string>();
  private readonly keys = new Set<string>();
  /** The names that a message has taken, in this attempt or before the step at which it began. */
  readonly taken = new Set<string>();
  /** How many messages wait to see whether another takes an earlier write. */
  undecided = 0;

  constructor(heads: WriteHead[] = []) {
    if (heads.length === 0) return;
    for (const head of heads) this.note(head);
    this.earlier = Map.groupBy(heads, ({ state }) => state.node.id);
    this.earlierByDigest = Map.groupBy(heads, ({ state }) => state.digest);
    this.earlierByPosition = Map.groupBy(heads, ({ state }) => `${state.node.id} ${state.position}`);
  }

  get hasEarlier(): boolean {
    return this.earlier.size > 0;
  }

  /** The nodes that have made earlier writes. */
  get nodes(): string[] {
    return [...this.earlier.keys()];
  }

  get(name: string): WriteHead | undefined {
    return this.byName.get(name);
  }

  note(head: WriteHead): void {
    this.byName.set(head.name, head);
    this.latest.set(head.state.digest, head.name);
    this.keys.add(head.state.idempotencyKey);
  }

  usesKey(key: string): boolean {
    return this.keys.has(key);
  }

  /** The earlier writes that no message has come to, of the nodes that pass the test. */
  unmatched(ofNode: (id: string) => boolean): WriteHead[] {
    return [...this.earlier].flatMap(([node, heads]) => (ofNode(node) ? this.free(heads) : []));
  }

  /** The same request, if it has got no answer and its message has moved on. */
  unanswered(digest: string): WriteHead | undefined {
    const head = this.byName.get(this.latest.get(digest) ?? '');
    return head && isInDoubt(head) && !this.taken.has(head.name) ? head : undefined;
  }

  unmatchedWith(digest: string): WriteHead[] {
    return this.free(this.earlierByDigest.get(digest) ?? []);
  }

  unmatchedAt(node: string, position: string | undefined): WriteHead[] {
    return this.free(this.earlierByPosition.get(`${node} ${position}`) ?? []);
  }

  private free(heads: WriteHead[]): WriteHead[] {
    return heads.flatMap(({ name }) => (this.taken.has(name) ? [] : (this.byName.get(name) ?? [])));
  }
}
