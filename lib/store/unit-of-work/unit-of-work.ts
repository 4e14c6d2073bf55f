// One write transaction as a unit of work. The writer changes entities in memory, and what has changed is written.
// No other transaction can change what it has read, so a check of the state that a change expects cannot go stale.
import { isOneOf } from '../../model/config/node-settings';
import type { Attempt } from '../../model/work/attempts';
import type { Lane, Operation, Status } from '../../model/work/operations';
import { countUnlisted, type RouteState } from '../../model/work/routes';
import { WRITE_STATUSES, type Write } from '../../model/work/writes';
import { runAll, type Statement } from '../bulk';
import type { Admit, Database, Dialect, QueueEntry } from '../database';
import type { Sql, Tables, Totals } from '../tables';
import { FigureChanges } from './figures';
import * as mappings from './mappings';
import { ReadAhead, type ExpectedRows } from './read-ahead';
import { Rows, type Mapping } from './rows';
import { OutOfScope, type Scope } from './scope';
import { openTotals, openTotalsInScope } from './totals';

export const minuteOf = (time: number): number => Math.floor(time / 60_000);

/** The rows that a transaction is likely to load. With a scope, its work may be run a second time. */
export interface Plan {
  rows: ExpectedRows;
  scope?: Scope;
}

export class UnitOfWork {
  private readonly tables = new Map<object, { changes(): Iterable<Statement> }>();
  readonly routes = this.table(mappings.routes);
  readonly runs = this.table(mappings.runs);
  readonly operations = this.table(mappings.operations);
  readonly attempts = this.table(mappings.attempts);
  readonly writes = this.table(mappings.writes);
  readonly bodies = this.table(mappings.bodies);
  readonly cases = this.table(mappings.cases);
  readonly keyQueues = this.table(mappings.keyQueues);
  readonly sourceKeys = this.table(mappings.sourceKeys);
  readonly deliveries = this.table(mappings.deliveries);
  readonly waits = this.table(mappings.waits);
  readonly signalUses = this.table(mappings.signalUses);
  readonly figures = new FigureChanges();

  private readonly tallies = this.table(mappings.tallies);
  private readonly withWrites = new Set<number>();
  private offered: QueueEntry[] = [];
  private returned: QueueEntry[] = [];
  private released: number[] = [];

  private constructor(
    private readonly sql: Sql,
    readonly ahead: ReadAhead,
    private readonly database: Database,
    readonly totals: Totals,
    readonly now: number,
    /** Set if only those locks are held. */
    readonly scope: Scope | undefined,
  ) {}

  /** Only a database server heeds a plan. */
  static write<Value>(database: Database, work: (db: UnitOfWork) => Promise<Value>, plan?: () => Plan): Promise<Value> {
    const ahead = new ReadAhead();
    const { rows, scope } = (database.sequences && plan?.()) ?? {};
    return database.write(
      async (tx, now, sendWithCommit, reserved) => {
        const open = await (scope && reserved
          ? openTotalsInScope(tx, ahead, database, scope, reserved)
          : openTotals(tx, ahead, database));
        const db = new UnitOfWork(tx, ahead, database, open.totals, now, reserved && scope);
        db.tables.set(mappings.totals, open);
        const value = await work(db);
        await db.figures.save(tx);
        await db.saveQueue();
        if (sendWithCommit) sendWithCommit(db.changes());
        else await runAll(tx, db.changes());
        return value;
      },
      (tx) => ahead.read(tx, { ...rows, totals: [1] }),
      scope,
    );
  }

  get dialect(): Dialect {
    return this.database.dialect;
  }

  /** Call it before a change that may concern any route. */
  needWholeStore(): void {
    if (this.scope) throw new OutOfScope();
  }

  /** For the store's own statements. They do not see what the unit of work has not saved yet. */
  get tx(): Sql {
    this.ahead.forget();
    return this.sql;
  }

  /** The same, for statements that leave the rows that were read ahead as they are. */
  get reading(): Sql {
    return this.sql;
  }

  /** This transaction's rows of any table. */
  table<Entity>(mapping: Mapping<Entity, object>): Rows<Entity> {
    if (!this.tables.has(mapping)) this.tables.set(mapping, new Rows(mapping, this));
    return this.tables.get(mapping) as Rows<Entity>;
  }

  /** The id that `nextId` will give. */
  peekId(table: keyof Tables): number {
    return (this.totals.ids[table] ?? 0) + 1;
  }

  nextId(table: keyof Tables): number {
    if (table !== 'operations') this.needWholeStore();
    return (this.totals.ids[table] = this.peekId(table));
  }

  /** The time of arrival for a new operation. It never runs backwards, even if the machine's clock does. */
  arrivalTime(): number {
    return (this.totals.clock = Math.max(this.totals.clock, this.now));
  }

  /** Loads operations with all that a change of their status touches. */
  async loadOperations(ids: Iterable<number | null>): Promise<void> {
    const loaded = await this.operations.load(ids);
    if (loaded.length === 0) return;
    await this.routes.load(loaded.map((operation) => operation.route));
    await this.runs.load(loaded.map((operation) => operation.run));
    const cases = await this.cases.load(loaded.map((operation) => operation.caseId));
    if (cases.length > 0) await this.routes.load(cases.map(({ route }) => route));
  }

  async findOperation(id: number): Promise<Operation | undefined> {
    if (!this.operations.peek(id)) await this.loadOperations([id]);
    return this.operations.peek(id);
  }

  async findAttempt(operation: number, number: number): Promise<Attempt | undefined> {
    const id = mappings.attemptId({ operation, number });
    if (!this.attempts.peek(id)) await this.attempts.loadBy('operation', [operation]);
    return this.attempts.peek(id);
  }

  async loadWrites(operations: number[]): Promise<void> {
    const missing = operations.filter((id) => !this.withWrites.has(id));
    for (const id of missing) this.withWrites.add(id);
    await this.writes.loadBy('operation', missing);
  }

  /** Oldest first. */
  async writesOf(id: number): Promise<Write[]> {
    await this.loadWrites([id]);
    const own = this.writes
      .all()
      .filter(({ operation, status }) => operation === id && isOneOf(WRITE_STATUSES, status));
    return own.sort((a, b) => a.state.sentAt - b.state.sentAt);
  }

  /** Adds `change` to the count of the operations that arrived in this one's minute and have `status`. */
  tally({ createdAt, route, listed }: Operation, status: Status, change: number): void {
    const empty = { minute: minuteOf(createdAt), route, status, count: 0, listed: 0 };
    const tally = this.tallies.peek(mappings.tallyId(empty)) ?? this.tallies.put(empty);
    tally.count += change;
    tally.listed += listed * change;
    if (!listed) countUnlisted(this.routes.get(route), status, change);
    if (tally.count === 0 && tally.listed === 0) this.tallies.remove(tally);
  }

  offer(entry: QueueEntry): void {
    this.offered.push(entry);
    this.routes.get(entry.route).lanes[entry.lane] += 1;
  }

  putBack(entry: QueueEntry): void {
    this.returned.push(entry);
    this.routes.get(entry.route).lanes[entry.lane] += 1;
  }

  async take(route: RouteState, lane: Lane, limit: number, admit?: Admit): Promise<number[]> {
    let ids = await this.takeUnsaved(route, lane, limit, admit);
    if (!ids) {
      await this.saveQueue();
      ids = await this.database.queue.take(this.sql, route.id, lane, limit, this.now, admit);
    }
    route.lanes[lane] -= ids.length;
    return ids;
  }

  release(operation: number): void {
    this.released.push(operation);
  }

  bringForward(route: RouteState, lane: Lane, by: number): Promise<void> {
    return this.database.queue.bringForward(this.sql, route.id, lane, by, this.now);
  }

  async nextDue(route: RouteState, lane: Lane): Promise<number | undefined> {
    await this.saveQueue();
    return this.database.queue.nextDue(this.sql, route.id, lane);
  }

  findLost(held: Operation[]): Promise<number[]> {
    return this.database.queue.findLost(this.sql, held, this.now);
  }

  /** A route that keeps up has nothing in its lane but what this transaction has offered. */
  private async takeUnsaved(
    { id, lanes }: RouteState,
    lane: Lane,
    limit: number,
    admit?: Admit,
  ): Promise<number[] | undefined> {
    if (lanes[lane] > limit) return undefined;
    const isDue = (entry: QueueEntry): boolean => entry.route === id && entry.lane === lane && entry.dueAt === this.now;
    const due = this.offered.filter(isDue).map(({ operation }) => operation);
    if (due.length < lanes[lane]) return undefined;
    due.sort((a, b) => a - b);
    const taken = admit ? due.slice(0, await admit(due)) : due;
    const last = taken.at(-1) ?? 0;
    this.offered = this.offered.filter((entry) => !isDue(entry) || entry.operation > last);
    return taken;
  }

  private async saveQueue(): Promise<void> {
    const { offered, returned, released } = this;
    [this.offered, this.returned, this.released] = [[], [], []];
    if (released.length) await this.database.queue.release(this.sql, released);
    if (returned.length) await this.database.queue.putBack(this.sql, returned, this.now);
    if (offered.length) await this.database.queue.offer(this.sql, offered, this.now);
  }

  private *changes(): Generator<Statement> {
    for (const rows of this.tables.values()) yield* rows.changes();
  }
}
