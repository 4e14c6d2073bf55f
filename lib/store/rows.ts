import { deleteRows, putRows, selectRows, type Shape } from './bulk';
import type { Sql } from './tables';

/** How the things of one table map to its rows. */
export interface Mapping<Thing, Row> extends Shape {
  toRow(thing: Thing): Row;
  fromRow(row: Row): Thing;
  /** Whatever was loaded is saved if it has changed, with no call to `put`. For the few things that hold counters. */
  watched?: boolean;
}

/** One table during one transaction: each row is read once, changed in memory, and written once, with its neighbours. */
export class Rows<Thing extends { id: string | number }> {
  /** `undefined` marks an id that is known to have no row. */
  private readonly known = new Map<Thing['id'], Thing | undefined>();
  private readonly stored = new Map<Thing['id'], string>();
  private readonly changed = new Set<Thing>();
  private readonly removed = new Set<Thing['id']>();

  constructor(
    private readonly tx: Sql,
    private readonly mapping: Mapping<Thing, object>,
  ) {}

  /** Reads those that are not known yet, and answers them. */
  async load(ids: Iterable<Thing['id'] | null | undefined>): Promise<Thing[]> {
    const wanted: Thing['id'][] = [];
    for (const id of ids) {
      if (id === null || id === undefined || this.known.has(id)) continue;
      this.known.set(id, undefined);
      wanted.push(id);
    }
    if (wanted.length === 0) return [];
    const things = (await selectRows(this.tx, this.mapping.table, wanted)).map((row) => this.mapping.fromRow(row));
    for (const thing of things) {
      this.known.set(thing.id, thing);
      this.stored.set(thing.id, this.mapping.watched ? JSON.stringify(thing) : '');
    }
    return things;
  }

  async find(id: Thing['id']): Promise<Thing | undefined> {
    if (!this.known.has(id)) await this.load([id]);
    return this.known.get(id);
  }

  /** One that has been loaded or put, if it exists. */
  peek(id: Thing['id'] | null): Thing | undefined {
    return id === null ? undefined : this.known.get(id);
  }

  get(id: Thing['id']): Thing {
    const thing = this.known.get(id);
    if (!thing) throw new Error(`${this.mapping.table} has no row ${id} at hand`);
    return thing;
  }

  all(): Thing[] {
    return [...this.known.values()].filter((thing) => thing !== undefined);
  }

  put(thing: Thing): Thing {
    this.known.set(thing.id, thing);
    this.removed.delete(thing.id);
    this.changed.add(thing);
    return thing;
  }

  remove(thing: Thing): void {
    this.known.set(thing.id, undefined);
    this.changed.delete(thing);
    if (this.stored.has(thing.id)) this.removed.add(thing.id);
  }

  async save(rowsPerStatement: number): Promise<void> {
    const things = this.mapping.watched
      ? this.all().filter((thing) => this.stored.get(thing.id) !== JSON.stringify(thing))
      : [...this.changed];
    const rows = things.map((thing) => this.mapping.toRow(thing));
    if (rows.length) await putRows(this.tx, this.mapping, rows, rowsPerStatement);
    if (this.removed.size) await deleteRows(this.tx, this.mapping.table, [...this.removed]);
  }
}
