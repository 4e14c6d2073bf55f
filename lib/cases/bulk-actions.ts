// Reprocesses or closes many cases. A reprocess goes in growing waves of 1, 10 and then 100 cases, so that a cause that
// is not fixed yet costs the target system one request and not thousands.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../engine/engine';
import type { Bulk } from '../model/bulk';
import { chunksOf } from '../model/chunks';
import { MIB } from '../model/memory';
import { problem, ProblemError, type Problem } from '../model/problem';
import { problemTraits } from '../model/problem-traits';
import { isWaiting, type Actor, type Operation } from '../model/work';
import type { Reprocessed } from '../store/queries/cases';
import { closeCase, reprocessCase } from './actions';

const LARGEST_WAVE = 100;
/** How many bytes of records a reprocess reads, judges and commits at a time. */
const BYTES_AT_ONCE = 2 * MIB;
const LONGEST_POLL = 500;
const HEARTBEAT = 3000;
/** How long a route may be unavailable before the action halts. A deploy removes routes briefly, and outages end. */
const GRACE = 3000;
/** How long a wave may make no progress. It exceeds the longest delay between two attempts. */
const STALL_LIMIT = 15 * 60_000;

/** Whether it waits behind an earlier operation of its key. That may be an open case, so the wait may never end. */
const waitsForKey = ({ status, lane }: Operation): boolean => isWaiting(status) && lane === null;

class BulkAction {
  private savedAt = performance.now();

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
    // If this last save fails, the action is no longer running anywhere, and `find` reports it as halted.
    await this.save().catch(() => undefined);
  }

  /** Acts on each case of the wave, and returns the ids of those that were still open. */
  private async act(wave: number[]): Promise<number[]> {
    // Closing reads no record.
    const sizes = this.bulk.action === 'close' ? undefined : await this.engine.read('recordBytesOfCases', wave);
    const taken: number[] = [];
    for (const chunk of chunksOf(wave, (id) => sizes?.get(id) ?? 0, BYTES_AT_ONCE)) {
      taken.push(...(await this.actAtOnce(chunk)));
      if (performance.now() - this.savedAt > HEARTBEAT) await this.save();
    }
    return taken;
  }

  private async actAtOnce(ids: number[]): Promise<number[]> {
    const { engine, bulk, actor } = this;
    const act = bulk.action === 'close' ? closeCase : reprocessCase;
    const results = await Promise.allSettled(ids.map((id) => act(engine, id, actor)));
    const taken = results.flatMap((result) => (result.status === 'fulfilled' ? result.value.id : []));
    const errors = results.flatMap((result) => (result.status === 'rejected' ? ProblemError.from(result.reason) : []));
    const problems = errors.filter((error) => !problemTraits(error).nothingToActOn);
    bulk.done += taken.length;
    bulk.passed += errors.length - problems.length;
    if (problems[0]) throw problems[0];
    return taken;
  }

  /** Waits for a wave's outcome, and returns whether any of its cases was resolved. Throws to halt the action. */
  private async succeeds(wave: number[]): Promise<boolean> {
    let progress = { state: '', at: performance.now() };
    let availableAt = performance.now();
    for (let pause = 10; ; pause = Math.min(pause * 1.5, LONGEST_POLL)) {
      const cases = await this.engine.read('reprocessedCases', wave);
      this.haltOnSameCause(cases);
      const pending = cases.flatMap(({ item, operation }) =>
        item.status === 'reprocessing' && operation && !waitsForKey(operation) ? operation : [],
      );
      if (pending.length === 0) return cases.some(({ item }) => item.status === 'resolved');

      const now = performance.now();
      const routeProblem = await this.routeProblemOf(pending);
      if (!routeProblem) availableAt = now;
      else if (now - availableAt > GRACE) throw new ProblemError(problem('flow', 'bulk-hindered', {}, [routeProblem]));
      const state = pending.map(({ id, updatedAt }) => `${id} ${updatedAt}`).join();
      if (state !== progress.state) progress = { state, at: now };
      else if (now - progress.at > STALL_LIMIT) {
        throw new ProblemError(problem('flow', 'bulk-stalled', { minutes: STALL_LIMIT / 60_000 }));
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

  /** Why a route of these operations cannot work on them now, if one cannot. */
  private async routeProblemOf(pending: Operation[]): Promise<Problem | undefined> {
    const waiting = new Set(pending.map(({ route }) => route));
    for (const { id, name, outage } of await this.engine.read('allRoutes')) {
      if (!waiting.has(id)) continue;
      const live = this.engine.routes.get(id);
      const routeProblem = live ? live.startProblem() : this.engine.whyAbsent(id);
      if (routeProblem) return routeProblem;
      if (outage) return problem('target', 'target-down', { name });
    }
    return undefined;
  }

  private async save(): Promise<void> {
    this.savedAt = performance.now();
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
