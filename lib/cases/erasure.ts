// Erases a person: the reader makes a plan, and the writer carries it out in steps that are short enough to share a
// commit with arriving messages.
import { setTimeout as sleep } from 'node:timers/promises';
import { searchTerm } from '../document/values/search-term';
import type { Engine } from '../engine/engine';
import type { Actor } from '../model/cases/actor';
import type { ErasureOutcome, ErasurePlan, ErasureSearch, ErasureStep, SizedItem } from '../model/cases/erasure';
import { problem, ProblemError } from '../model/problems/problem';
import { chunksOf } from '../model/protocol/chunks';
import { MIB } from '../model/protocol/memory';
import { nameIn } from '../model/work/ids';

const STEP = { items: 200, bytes: MIB };
/** In milliseconds: how often the deletions of erased keys are looked at while some are not erased themselves. */
const FOLLOW_UP_PAUSE = 2000;
/** In milliseconds. */
const FILES = { pause: 250, longestWait: 300_000 };

export type ErasureResult = Omit<ErasurePlan, 'items' | 'routes' | 'staying'> & {
  /** All operations that stay. */
  left: number;
};

const weightOf = ({ bytes = 0 }: SizedItem): number => Math.max(bytes, STEP.bytes / STEP.items);
const operationsIn = (items: SizedItem[]): number[] =>
  items.flatMap((item) => (item.kind === 'record' ? item.operations : []));

export class Eraser {
  /** Two steps in one commit could each change rows that the other removes. */
  private turn: Promise<unknown> = Promise.resolve();
  private followsUpAt = 0;

  constructor(private readonly engine: Engine) {
    engine.on('erasedKeys', () => this.followUp());
  }

  async preview(search: ErasureSearch): Promise<ErasureResult> {
    const plan = await this.plan(search);
    return { ...plan, left: plan.staying.length + plan.unsure };
  }

  erase(search: ErasureSearch, actor: Actor): Promise<ErasureResult> {
    return this.inTurn(async () => {
      const plan = await this.plan(search);
      const total: ErasureOutcome = { operations: 0, cases: 0, others: 0, unfinished: [...plan.unfinished] };
      const trace = { actor, routes: plan.routes };
      await this.carryOut(plan.items, total, trace);
      // A route may have stored an alert since the plan was made. From now on it refuses them.
      const planned = operationsIn(plan.items);
      const late = await this.engine.read('planLateAlerts', { ids: planned, visibleRoutes: search.visibleRoutes });
      if (late.items.length > 0) await this.carryOut(late.items, total, trace);
      // The next commit records it if the files are clean already.
      await this.engine.flush();
      const found = new Set([...planned, ...plan.staying, ...late.operations]);
      const unfinished = [...new Set([...total.unfinished, ...late.unfinished])];
      return {
        ...plan,
        ...total,
        records: [],
        unfinished,
        left: found.size - total.operations + plan.unsure,
      };
    });
  }

  private async plan(search: ErasureSearch): Promise<ErasurePlan> {
    if (searchTerm(search.search) === '') throw new ProblemError(problem('data', 'erasure-needs-search'));
    await this.awaitFiles();
    return this.engine.read('planErasure', search);
  }

  /** No plan sees a staged row. A file that begins later is a later arrival, and is not waited for. */
  private async awaitFiles(): Promise<void> {
    const deadline = performance.now() + FILES.longestWait;
    for (let open = await this.engine.read('stagedFileIds'); open.length > 0;) {
      if (performance.now() > deadline) throw new ProblemError(problem('system', 'erasure-awaits-file'));
      await sleep(FILES.pause, undefined, { ref: false });
      const still = await this.engine.read('stagedFileIds');
      open = open.filter((id) => still.includes(id));
    }
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  private async carryOut(all: SizedItem[], total: ErasureOutcome, trace?: ErasureStep['trace']): Promise<void> {
    const steps = all.length > 0 ? [...chunksOf(all, weightOf, STEP.bytes)] : [[]];
    for (const [index, items] of steps.entries()) {
      const step = { items, isLast: index === steps.length - 1, trace: trace && { ...trace, id: total.trace } };
      const outcome = await this.engine.commit('erase', step);
      total.trace = outcome.trace;
      for (const count of ['operations', 'cases', 'others'] as const) total[count] += outcome[count];
      total.unfinished.push(...outcome.unfinished);
      if (step.isLast && outcome.isInIndex) steps.push([]);
    }
  }

  private followUp(): void {
    if (performance.now() < this.followsUpAt) return;
    this.followsUpAt = Infinity;
    void this.inTurn(() => this.eraseDeletions())
      // A store that cannot be used has been reported by the engine, and its next commit asks again.
      .catch(() => undefined)
      .then(() => (this.followsUpAt = performance.now() + FOLLOW_UP_PAUSE));
  }

  /** Ends the erasures that have kept a key: its deletion goes too, once all that this has become has ended. */
  private async eraseDeletions(): Promise<void> {
    const { engine } = this;
    for (const { id, route } of engine.isClosed ? [] : await engine.read('erasedKeys')) {
      if (engine.isClosed) return;
      const { items, unfinished } = await engine.read('planErasure', {
        search: nameIn(id),
        route,
        onlyDeletions: true,
      });
      const total = { operations: 0, cases: 0, others: 0, unfinished };
      if (unfinished.length === 0) await this.carryOut([...items, { kind: 'erasedKey', id }], total);
    }
  }
}
