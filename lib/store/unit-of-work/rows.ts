import { deletions, insertions, selectRows, updates, type Shape, type Statement } from '../bulk';
import type { Sql } from '../tables';
import type { ReadAhead } from './read-ahead';
import { checkScope, type Scope } from './scope';

/** An entity's `id` or, in a table whose key has several columns, their values joined. */
export type Id<Entity> = Entity extends { id: infer Own } ? Own : string;
type Columns = Record<string, unknown>;

/** How the entities of one table map to its rows. */
export interface Mapping<Entity, Row> extends Shape {
  idOf(entity: Entity): Id<Entity>;
  /** The lock that protects it. A table without any is touched only while the whole store is locked. */
  lockOf?(entity: Entity): string | undefined;
  toRow(entity: Entity): Row;
  /** Returns a new object, since the row is kept to find what has changed. */
  fromRow(row: Row): Entity;
}

/** Rows in which the same columns have got the same values, as in most operations that one commit completes. */
interface SameChange {
  columns: string[];
  rows: [Columns, ...Columns[]];
}

/** Fewer are saved with the other rows, which spares a statement. */
const FEWEST_ALIKE = 4;
const MOST_SAME_CHANGES = 8;

/** Returns false if there are too many different changes to look for the row's. */
function addToAlike(alike: SameChange[], columns: string[], row: Columns): boolean {
  const same = alike.find(
    ({ columns: own, rows: [first] }) =>
      own.length === columns.length &&
      own.every((column, index) => column === columns[index] && first[column] === row[column]),
  );
  if (same) same.rows.push(row);
  else if (alike.length < MOST_SAME_CHANGES) alike.push({ columns, rows: [row] });
  else return false;
  return true;
}

/**
 * One table during one transaction: an identity map with dirty checking. Load an entity or `put` a new one, and change
 * it in memory. Saved, in bulk, are the new ones and those in which one of the mapping's `update` columns differs.
 */
export class Rows<Entity> {
  /** `undefined` marks an id that is known to have no row. */
  private readonly known = new Map<Id<Entity>, Entity | undefined>();
  /** The rows as they were read. */
  private readonly stored = new Map<Id<Entity>, Columns>();

  constructor(
    private readonly mapping: Mapping<Entity, object>,
    private readonly unit: { reading: Sql; ahead: ReadAhead; scope?: Scope },
  ) {}

  /** Reads those that are not known yet, and returns them. */
  async load(ids: Iterable<Id<Entity> | null | undefined>): Promise<Entity[]> {
    const wanted = new Set<Id<Entity>>();
    for (const id of ids) if (id !== null && id !== undefined && !this.known.has(id)) wanted.add(id);
    if (wanted.size === 0) return [];
    const loaded = this.adopt(await this.unit.ahead.select(this.unit.reading, this.mapping.table, [...wanted]));
    for (const id of wanted) if (!this.known.has(id)) this.known.set(id, undefined);
    return loaded;
  }

  /** Reads the rows that have one of `values` in `column`, and returns those that were not known yet. */
  async loadBy(column: string, values: readonly unknown[]): Promise<Entity[]> {
    return this.adopt(await selectRows(this.unit.reading, this.mapping.table, values, column));
  }

  private adopt(rows: object[]): Entity[] {
    const loaded: Entity[] = [];
    for (const row of rows) {
      const entity = this.mapping.fromRow(row);
      const id = this.mapping.idOf(entity);
      if (this.known.has(id)) continue;
      if (this.unit.scope) checkScope(this.unit.scope, this.mapping.lockOf?.(entity));
      this.known.set(id, entity);
      this.stored.set(id, row as Columns);
      loaded.push(entity);
    }
    return loaded;
  }

  async find(id: Id<Entity>): Promise<Entity | undefined> {
    if (!this.known.has(id)) await this.load([id]);
    return this.known.get(id);
  }

  /** Returns one that has been loaded or put, if it exists. */
  peek(id: Id<Entity> | null): Entity | undefined {
    return id === null ? undefined : this.known.get(id);
  }

  get(id: Id<Entity>): Entity {
    const entity = this.known.get(id);
    if (!entity) throw new Error(`${this.mapping.table} has no row ${String(id)} at hand`);
    return entity;
  }

  all(): Entity[] {
    return [...this.known.values()].filter((entity) => entity !== undefined);
  }

  /** Adds an entity, or replaces the one that has its id. */
  put(entity: Entity): Entity {
    if (this.unit.scope) checkScope(this.unit.scope, this.mapping.lockOf?.(entity));
    this.known.set(this.mapping.idOf(entity), entity);
    return entity;
  }

  remove(entity: Entity): void {
    this.known.set(this.mapping.idOf(entity), undefined);
  }

  /** The statements that save what has changed. */
  *changes(): Generator<Statement> {
    const { table, update = [] } = this.mapping;
    const whole: Columns[] = [];
    const alike: SameChange[] = [];
    const removed: Id<Entity>[] = [];
    for (const [id, entity] of this.known) {
      const before = this.stored.get(id);
      const row = entity && (this.mapping.toRow(entity) as Columns);
      if (!row) {
        if (before) removed.push(id);
        continue;
      }
      const columns = before && update.filter((column) => row[column] !== before[column]);
      if (!columns || (columns.length > 0 && !('id' in row && addToAlike(alike, columns, row)))) whole.push(row);
    }
    for (const { columns, rows } of alike) {
      if (rows.length < FEWEST_ALIKE) whole.push(...rows);
      else {
        const values = Object.fromEntries(columns.map((column) => [column, rows[0][column]]));
        yield* updates(
          this.unit.reading,
          table,
          values,
          rows.map(({ id }) => id),
        );
      }
    }
    yield* insertions(this.unit.reading, this.mapping, whole);
    yield* deletions(this.unit.reading, table, removed);
  }
}
