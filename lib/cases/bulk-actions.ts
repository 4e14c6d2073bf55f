// Starts bulk actions, and goes on with those that a stopped process has left.
import { randomUUID } from 'node:crypto';
import type { Engine } from '../engine/engine';
import type { Actor } from '../model/cases/actor';
import { onlyDecides, type Bulk, type BulkOptions } from '../model/cases/bulk';
import { BulkWorker } from './bulk-worker';

/** How often an instance looks for bulk actions that nobody works on, in milliseconds. */
const ADOPTION_POLL = 1000;

export class BulkActions {
  private readonly owner = randomUUID();
  /** The ids of those that this process works on. */
  private readonly running = new Set<number>();
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly engine: Engine) {}

  /** Resolves once the action is stored, while its work goes on in the order of `ids`. */
  async start(
    action: Bulk['action'],
    ids: number[],
    actor: Actor,
    routes?: string[],
    options?: BulkOptions,
  ): Promise<Bulk> {
    const bulk = await this.engine.commit('startBulk', {
      action,
      ids,
      routes,
      actor,
      ...options,
      owner: this.owner,
    });
    if (bulk.status === 'running') this.work(bulk, ids);
    return bulk;
  }

  /** Adopts abandoned bulk actions from now until `stop`. */
  watch(): void {
    if (this.stopping.signal.aborted) return;
    // A store that cannot be used has been reported by the engine, and is tried again at the next look.
    const look = (): Promise<void> => this.adopt().catch(() => undefined);
    this.timer = setTimeout(() => void look().then(() => this.watch()), ADOPTION_POLL).unref();
  }

  /** Gives up its leases, so that another instance goes on at once. Call it before the engine closes. */
  stop(): void {
    const { engine, owner } = this;
    clearTimeout(this.timer);
    this.stopping.abort();
    // A lease that cannot be given up runs out.
    for (const id of this.running) engine.commit('releaseBulk', { id, owner }).catch(() => undefined);
  }

  private async adopt(): Promise<void> {
    const { engine, owner } = this;
    if (engine.health) return;
    for (const { id, action } of await engine.read('runningBulks')) {
      // An instance whose flows have not started would only halt it.
      if (this.running.has(id) || (!onlyDecides(action) && engine.routes.size === 0)) continue;
      const bulk = await engine.commit('adoptBulk', { id, owner, alone: !engine.settings.shared });
      const ids = bulk && (await engine.read('selectionOf', id));
      if (bulk && ids) this.work(bulk, ids);
    }
  }

  private work(bulk: Bulk, ids: number[]): void {
    const { id } = bulk;
    if (this.running.has(id)) return;
    this.running.add(id);
    const worker = new BulkWorker(this.engine, { id, owner: this.owner }, bulk, this.stopping.signal);
    void worker.run(ids).then(() => this.running.delete(id));
  }
}
