// The one engine of a Node-RED process. It outlives deploys: nodes come and go, and the store stays open.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { RouteState } from '../model/routes';
import type { Queries } from '../store/queries';
import { Attempts } from './attempts';
import { GroupCommit } from './group-commit';
import type { Batch, Call, Committed } from '../writer/batch';
import type { Claim } from '../writer/claim';
import type { CommandName, InputOf, OutputOf } from '../writer/commands';
import type { Settlement } from '../writer/settle';
import type { Announcement } from '../writer/transaction';
import type { LiveRoute } from './live-route';
import type { Settings } from './settings';
import { Activations } from './activations';
import { Thread } from './thread';
import { Upkeep } from './retention-pacer';

const PULSE = 1000;
/** How often an instance looks for work that others have queued. */
const SHARED_POLL = 200;
/** How often an instance tells the others which routes it has. */
export const SHARED_REGISTER = 5000;

/** On a full disk a small commit may still succeed, which is no recovery. */
const FULL_FOR = 3000;
const DAMAGED = new Set(['store-damaged', 'store-log-damaged']);

interface Events {
  announcement: [Announcement];
  /** The state of one route, whenever a commit has looked at it. */
  [route: `route:${string}`]: [RouteState];
  /** The store has become unusable, or usable again. */
  health: [Problem | undefined];
  /** The store has met trouble and got over it. */
  notice: [Problem];
  /** An operation that a caller waits for has ended an attempt. */
  settled: [number];
}

export class Engine extends EventEmitter<Events> {
  readonly routes = new Map<string, LiveRoute>();
  /** The runs whose source this process is reading. */
  readonly readings = new Set<number>();
  /** Why the store cannot be used at present. */
  health: Problem | undefined;
  /** The snapshot that this instance runs, once a commit has recorded it. */
  snapshot: number | null = null;
  readonly activations: Activations;

  private readonly instance = randomUUID();
  private readonly writer: Thread;
  private readonly reader: Thread;
  private readonly commits: GroupCommit;
  private readonly upkeep: Upkeep;
  private readonly attempts = new Attempts(
    this.routes,
    (settlement, claim) => this.settle(settlement, claim),
    () => this.visit(),
  );
  private readonly poll: NodeJS.Timeout;
  private readonly firstTry = Promise.withResolvers<void>();
  private opened = false;
  private closed = false;
  private failedAt = 0;
  private paused = true;
  private serving: string[] = [];
  /** What the next commit must include. The times are those at which it last did. */
  private readonly due = { visit: true, registered: 0, pulsed: 0 };
  private wake: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(readonly settings: Settings) {
    super();
    this.setMaxListeners(0);
    this.activations = new Activations(settings.shared);
    const notify = (notice: Problem): void => void this.emit('notice', notice);
    this.writer = new Thread({ location: settings.database, role: 'writer' }, notify);
    this.reader = new Thread({ location: settings.database, role: 'reader' }, notify);
    this.upkeep = new Upkeep(settings.retentionDays);
    this.commits = new GroupCommit(
      this.writer,
      {
        compose: (calls) => this.compose(calls),
        committed: (result) => this.committed(result),
        failed: (error) => this.failed(error),
      },
      settings.shared,
    );
    this.poll = setInterval(() => this.visit(), settings.shared ? SHARED_POLL : PULSE).unref();
    this.visit();
  }

  /** Resolves once the change is on disk. Rejects with a ProblemError. */
  commit<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return this.commits.submit({ name, input }) as Promise<OutputOf<Name>>;
  }

  /** Keeps trying while the store is away. Resolves with undefined if the command is refused, or the engine closes. */
  async commitPatiently<Name extends CommandName>(
    name: Name,
    input: InputOf<Name>,
  ): Promise<OutputOf<Name> | undefined> {
    while (!this.closed) {
      try {
        return await this.commit(name, input);
      } catch (error) {
        const { code, problem: cause } = ProblemError.from(error);
        if (code === 'store-fault' || cause.class !== 'system') return undefined;
        await sleep(PULSE, undefined, { ref: false });
      }
    }
    return undefined;
  }

  /** Reads on a thread of its own, so that no query holds up a commit. Rejects with a ProblemError. */
  async read<Name extends keyof Queries>(
    query: Name,
    ...[input]: Parameters<Queries[Name]> extends [unknown, ...infer Input] ? Input : never
  ): Promise<Awaited<ReturnType<Queries[Name]>>> {
    await this.firstTry.promise;
    if (this.health && (!this.opened || DAMAGED.has(this.health.code))) throw new ProblemError(this.health);
    return await this.reader.perform<Awaited<ReturnType<Queries[Name]>>>({ query, input });
  }

  /** Answers the function that takes the route away again. */
  add(route: LiveRoute): () => void {
    this.routes.set(route.id, route);
    this.due.registered = 0;
    return () => {
      if (this.routes.get(route.id) === route) this.routes.delete(route.id);
      this.serving = this.serving.filter((id) => id !== route.id);
    };
  }

  /** Begins attempts on every route that can. */
  resume(): void {
    this.paused = false;
    this.serving = [...this.routes.values()].filter((route) => !route.obstacle()).map(({ id }) => id);
    this.visit();
  }

  /** Begins no more attempts. Those of the given routes get `grace` milliseconds, and are then interrupted. */
  async pause(routes: ReadonlySet<string>, grace: number): Promise<void> {
    this.paused = true;
    const deadline = Date.now() + grace;
    // A commit that is under way may still bring attempts.
    await Promise.race([this.flush(), sleep(grace, undefined, { ref: false })]);
    while (this.paused && this.attempts.of(routes).length > 0 && Date.now() < deadline) await sleep(10);
    if (!this.paused) return;
    for (const attempt of this.attempts.of(routes)) {
      if (!attempt.ended) attempt.end({ outcome: 'unknown', problem: problem('system', 'interrupted') });
    }
    // The process may end now, and whoever then copies or exchanges the file should not need its log.
    const rested = this.flush().then(() => this.writer.perform({ checkpoint: true }));
    await Promise.race([rested.catch(() => undefined), sleep(PULSE, undefined, { ref: false })]);
  }

  /** Resolves once everything submitted so far has been committed or refused. */
  flush(): Promise<void> {
    return this.commit('nothing', undefined).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.paused = true;
    clearInterval(this.poll);
    clearTimeout(this.wake?.timer);
    await this.flush();
    this.closed = true;
    this.commits.close();
    await this.reader.close();
    await this.writer.close();
  }

  private visit(): void {
    this.due.visit = true;
    this.commits.request();
  }

  private compose(calls: Call[]): Batch {
    const { due, settings } = this;
    const now = Date.now();
    const serving = this.paused || this.attempts.isolating ? [] : this.serving;
    const batch: Batch = {
      calls,
      serving,
      idle: this.attempts.idleByRoute(),
      maxWaiting: settings.maxWaiting,
      snapshot: this.snapshot,
    };
    if (settings.shared) batch.taker = { instance: this.instance, open: this.attempts.busyByRoute() };
    if (due.registered === 0 || (settings.shared && now - due.registered >= SHARED_REGISTER)) {
      batch.register = [...this.routes.values()].map(({ id, kind, name, policy }) => ({ id, kind, name, policy }));
      due.registered = now;
    }
    if (batch.register || this.activations.pending) batch.activations = this.activations.send();
    if (due.visit) batch.visit = [...this.routes.keys()];
    due.visit = false;
    if (Math.abs(now - due.pulsed) >= PULSE * 0.9) {
      const restarted = !this.opened && !settings.shared;
      batch.pulse = { held: this.attempts.list(), readings: [...this.readings], restarted };
      due.pulsed = now;
    }
    batch.prune = this.upkeep.step();
    return batch;
  }

  private committed(result: Committed): void {
    const { claims, wakeIn, routes, announcements } = result;
    if (this.upkeep.committed(result)) this.commits.request();
    this.opened = true;
    this.snapshot = result.snapshot;
    this.activations.committed();
    if (this.health?.code !== 'store-disk-full' || performance.now() - this.failedAt > FULL_FOR)
      this.setHealth(undefined);
    this.attempts.hold(claims);
    this.wakeIn(wakeIn);
    for (const route of routes) this.emit(`route:${route.id}`, route);
    for (const announcement of announcements) this.emit('announcement', announcement);
  }

  private async failed(error: ProblemError): Promise<void> {
    const changed = error.code !== this.health?.code;
    this.failedAt = performance.now();
    Object.assign(this.due, { visit: true, registered: 0, pulsed: 0 });
    this.setHealth(error.problem);
    // The writer may open another file next, and the reader must not stay with the old one.
    if (changed && !this.settings.shared) await this.reader.disconnect();
  }

  private setHealth(health: Problem | undefined): void {
    const changed = health?.code !== this.health?.code;
    this.health = health;
    this.firstTry.resolve();
    if (changed) this.emit('health', health);
  }

  /** The poll finds whatever is due later than this. */
  private wakeIn(delay: number): void {
    const at = Date.now() + delay;
    if (delay > PULSE || (this.wake && this.wake.at <= at)) return;
    clearTimeout(this.wake?.timer);
    const ring = (): void => {
      this.wake = undefined;
      this.visit();
    };
    this.wake = { at, timer: setTimeout(ring, Math.max(delay, 0)).unref() };
  }

  /** The store's absence must repeat no attempt. One that cannot be settled is no longer held, and is recovered as lost. */
  private async settle(settlement: Settlement, claim: Claim): Promise<number> {
    const timeLeft = await this.commitPatiently('settle', { ...settlement, idempotencyKey: claim.idempotencyKey });
    if (claim.awaited) this.emit('settled', claim.operation);
    if (claim.suspect) setImmediate(() => this.visit());
    return timeLeft ?? 0;
  }
}
