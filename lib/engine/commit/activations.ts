// The configurations that this instance has started to run, and that are not stored as snapshots yet.
import { createHash } from 'node:crypto';
import { fingerprintOf, type Activation, type Configuration } from '../../model/config/snapshots';

const digestOf = (nodes: Configuration): string =>
  createHash('sha256').update(nodes.map(fingerprintOf).join('\n')).digest('hex');

/** Each is sent with every commit until one succeeds, so no work is ever stored under an outdated snapshot. */
export class Activations {
  private digest = digestOf([]);
  private readonly waiting: Activation[] = [];
  private sent = 0;

  constructor(private readonly shared: boolean) {}

  add(nodes: Configuration, { user, by }: Pick<Activation, 'user' | 'by'>): void {
    const digest = digestOf(nodes);
    const mayLag = this.shared && by === 'start';
    if (digest !== this.digest) this.waiting.push({ nodes, digest, user, by, mayLag, createdAt: Date.now() });
    this.digest = digest;
  }

  get pending(): boolean {
    return this.waiting.length > 0;
  }

  send(): Activation[] {
    this.sent = this.waiting.length;
    return [...this.waiting];
  }

  committed(): void {
    this.waiting.splice(0, this.sent);
    this.sent = 0;
  }
}
