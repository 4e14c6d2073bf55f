// Rows that a write transaction is expected to load. Across a network, they are read in the round trip that begins it.
import { runAll, selectRows } from '../bulk';
import type { Increment, Sql, Tables } from '../tables';

const ALL_INCREMENTS = { sql: 'select * from increments', parameters: [] };

/** By table, the ids of rows, which need not exist. */
export type ExpectedRows = Partial<Record<keyof Tables, readonly unknown[]>>;

export class ReadAhead {
  /** `undefined` marks an id that has no row. */
  private readonly tables = new Map<keyof Tables, Map<unknown, object | undefined>>();

  private increments: Increment[] | undefined;

  async read(tx: Sql, expected: ExpectedRows): Promise<void> {
    this.increments = undefined;
    const reading = (Object.keys(expected) as (keyof Tables)[]).map(async (table) => {
      const rows = new Map<unknown, object | undefined>(expected[table]?.map((id) => [id, undefined]));
      for (const row of await selectRows(tx, table, [...rows.keys()])) rows.set((row as { id: unknown }).id, row);
      this.tables.set(table, rows);
    });
    [this.increments] = await Promise.all([this.selectIncrements(tx), ...reading]);
  }

  /** The rows with these ids. Only those that were not read ahead are selected. */
  async select(tx: Sql, table: keyof Tables, ids: readonly unknown[]): Promise<object[]> {
    const rows = this.tables.get(table);
    if (!rows) return selectRows(tx, table, ids);
    const unread = ids.filter((id) => !rows.has(id));
    return [...ids.flatMap((id) => rows.get(id) ?? []), ...(await selectRows(tx, table, unread))];
  }

  async selectIncrements(tx: Sql): Promise<Increment[]> {
    return this.increments ?? runAll(tx, [ALL_INCREMENTS]);
  }

  /** Call it before any statement that may change the rows. */
  forget(): void {
    this.tables.clear();
  }
}
