// Reprocess and Close for many cases. A reprocess goes in growing waves, so that a cause that is not mended yet costs
// the target one call and not thousands.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bulk } from '../model/bulk';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Actor, Operation } from '../model/work';
import type { Reprocessed } from '../store/queries/cases';
import { closeCase, reprocessCase } from './clarification';
import type { Engine } from './engine';

const LARGEST_WAVE = 100;
const LONGEST_POLL = 500;
const HEARTBEAT = 3000;
/** A deploy takes routes away for a moment, and the probe of an outage may succeed. */
const GRACE = 3000;
/** Longer than the longest wait between two attempts. */
const PATIENCE = 15 * 60_000;

/** It stands in line behind an earlier operation of its key, which may be a case that nobody clears. */
const waitsForKey = ({ status, lane }: Operation): boolean => status === 'queued' && lane === null;

class BulkAction {
  private savedAt = Date.now();

  constructor(
    private readonly engine: Engine,
    private readonly bulk: Bulk,
    private readonly actor: Actor,
  ) {}

  async run(ids: number[]): Promise<void> {
    const { bulk } = this;
    try {
      let size = bulk.action === 'close' ? LARGEST_WAVE : 1;
      for (let start = 0; start < ids.length;) {
        const wave = ids.slice(start, start + size);
        start += wave.length;
        const taken = await this.act(wave);
        await this.save();
        if (bulk.action === 'reprocess' && (await this.succeeds(taken))) size = Math.min(size * 10, LARGEST_WAVE);
      }
      bulk.status = 'completed';
    } catch (error) {
      bulk.status = 'halted';
      bulk.problem = ProblemError.from(error).problem;
    }
    // If the end cannot be stored, the lease runs out, and it shows as cut off.
    await this.save().catch(() => undefined);
  }

  /** Answers the cases that were still open. */
  private async act(wave: number[]): Promise<number[]> {
    const { engine, bulk, actor } = this;
    const act = bulk.action === 'close' ? closeCase : reprocessCase;
    const results = await Promise.allSettled(wave.map((id) => act(engine, id, actor)));
    const taken = results.flatMap((result) => (result.status === 'fulfilled' ? result.value.id : []));
    const errors = results.flatMap((result) => (result.status === 'rejected' ? ProblemError.from(result.reason) : []));
    const faults = errors.filter(({ code }) => code !== 'case-not-open' && code !== 'case-not-found');
    bulk.done += taken.length;
    bulk.passed += errors.length - faults.length;
    if (faults[0]) throw faults[0];
    return taken;
  }

  /** Waits for a wave's outcome, and answers whether it showed that a cause is mended. Throws to halt. */
  private async succeeds(wave: number[]): Promise<boolean> {
    let progress = { state: '', at: Date.now() };
    let unhinderedAt = Date.now();
    for (let pause = 10; ; pause = Math.min(pause * 1.5, LONGEST_POLL)) {
      const cases = await this.engine.read('reprocessedCases', wave);
      this.haltOnSameCause(cases);
      const pending = cases.flatMap(({ item, operation }) =>
        item.status === 'reprocessing' && operation && !waitsForKey(operation) ? operation : [],
      );
      if (pending.length === 0) return cases.some(({ item }) => item.status === 'resolved');

      const now = Date.now();
      const hindrance = await this.hindranceOf(pending);
      if (!hindrance) unhinderedAt = now;
      else if (now - unhinderedAt > GRACE) throw new ProblemError(problem('flow', 'bulk-hindered', {}, [hindrance]));
      const state = pending.map(({ id, updatedAt }) => `${id} ${updatedAt}`).join();
      if (state !== progress.state) progress = { state, at: now };
      else if (now - progress.at > PATIENCE) {
        throw new ProblemError(problem('flow', 'bulk-stalled', { minutes: PATIENCE / 60_000 }));
      }
      if (now - this.savedAt > HEARTBEAT) await this.save();
      await sleep(pause, undefined, { ref: false });
    }
  }

  private haltOnSameCause(cases: Reprocessed[]): void {
    const returned = cases.find(({ item, successor }) => successor?.causeGroup === item.causeGroup)?.successor;
    if (!returned) return;
    this.bulk.returnedIn = returned.id;
    throw new ProblemError(problem(returned.detail.problem.class, 'bulk-same-cause', { id: returned.id }));
  }

  private async hindranceOf(pending: Operation[]): Promise<Problem | undefined> {
    const waiting = new Set(pending.map(({ route }) => route));
    for (const { id, name, outage } of await this.engine.read('allRoutes')) {
      if (!waiting.has(id)) continue;
      const live = this.engine.routes.get(id);
      const obstacle = live ? live.obstacle() : problem('flow', 'route-gone');
      if (obstacle) return obstacle;
      if (outage) return problem('target', 'target-down', { name });
    }
    return undefined;
  }

  private async save(): Promise<void> {
    this.savedAt = Date.now();
    await this.engine.commit('saveBulk', this.bulk);
  }
}

/** Starts bulk actions, and knows which of them this process is working on. */
export class BulkActions {
  private readonly running = new Set<number>();

  constructor(private readonly engine: Engine) {}

  /** Resolves once the action is stored, while its work goes on, oldest case first. */
  async start(action: Bulk['action'], cases: number[], actor: Actor): Promise<Bulk> {
    const ids = [...new Set(cases)].sort((a, b) => a - b);
    const status = ids.length > 0 ? 'running' : 'completed';
    const bulk = await this.engine.commit('saveBulk', { action, status, total: ids.length, done: 0, passed: 0 });
    this.running.add(bulk.id);
    void new BulkAction(this.engine, { ...bulk }, actor).run(ids).then(() => this.running.delete(bulk.id));
    return bulk;
  }

  /** One that is stored as running, but whose process has stopped, is returned as halted. */
  async find(id: number): Promise<Bulk> {
    const runsHere = this.running.has(id);
    const bulk = await this.engine.read('bulkById', id);
    if (!bulk) throw new ProblemError(problem('data', 'bulk-not-found', { id }));
    const alive = runsHere || (this.engine.settings.shared && bulk.aliveUntil > Date.now());
    if (bulk.status !== 'running' || alive) return bulk;
    return { ...bulk, status: 'halted', problem: problem('system', 'bulk-cut-off') };
  }
}
