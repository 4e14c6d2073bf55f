// Reads and saves the store's totals. A transaction with a scope must not write their one row, or all would wait for
// that. It notes its changes as an increment, which the next transaction on the whole store adds to the row.
import { deletions, insertions, type Shape, type Statement } from '../bulk';
import type { Database } from '../database';
import type { Increment, Sql, Totals } from '../tables';
import * as mappings from './mappings';
import type { ReadAhead } from './read-ahead';
import { Rows } from './rows';
import { OutOfScope, type Reservation, type Scope } from './scope';

const INCREMENTS: Shape = { table: 'increments', key: ['id'], update: ['waiting', 'lastId', 'clock', 'seenAt'] };

export interface OpenTotals {
  totals: Totals;
  /** The statements that save what has changed. */
  changes(): Iterable<Statement>;
}

const lastIdOf = ({ ids }: Totals): number => ids.operations ?? 0;

function add(totals: Totals, { waiting, lastId, clock, seenAt }: Increment): void {
  totals.waiting += waiting;
  totals.ids.operations = Math.max(lastIdOf(totals), lastId);
  totals.clock = Math.max(totals.clock, clock);
  totals.seenAt = Math.max(totals.seenAt ?? 0, seenAt);
}

/** What no increment can change. */
const restOf = ({ ids: { operations: _last, ...ids }, ...totals }: Totals): string =>
  JSON.stringify({ ...totals, ids, waiting: 0, clock: 0, seenAt: 0 });

async function read(
  tx: Sql,
  ahead: ReadAhead,
  { sequences }: Database,
): Promise<{ rows: Rows<Totals & { id: number }>; totals: Totals; increments: Increment[] }> {
  const rows = new Rows(mappings.totals, { reading: tx, ahead });
  const totals = (await rows.find(1)) ?? rows.put({ id: 1, ids: {}, waiting: 0, clock: 0 });
  return { rows, totals, increments: sequences ? await ahead.selectIncrements(tx) : [] };
}

export async function openTotals(tx: Sql, ahead: ReadAhead, database: Database): Promise<OpenTotals> {
  const { rows, totals, increments } = await read(tx, ahead, database);
  for (const increment of increments) add(totals, increment);
  function* changes(): Generator<Statement> {
    const saving = [...rows.changes()];
    yield* saving;
    yield* deletions(
      tx,
      'increments',
      increments.map(({ id }) => id),
    );
    if (saving.length > 0 && database.sequences) yield database.sequences.set(lastIdOf(totals), totals.clock);
  }
  return { totals, changes };
}

export async function openTotalsInScope(
  tx: Sql,
  ahead: ReadAhead,
  database: Database,
  { locks: [id = ''], operations }: Scope,
  reserved: Reservation,
): Promise<OpenTotals> {
  const { totals, increments } = await read(tx, ahead, database);
  const reservedAfter = reserved.lastId - operations;
  const clock = Math.max(totals.clock, reserved.clock);
  // The sequences are behind in a store that was just migrated or copied.
  if (operations > 0 && reservedAfter < lastIdOf(totals)) throw new OutOfScope();
  for (const increment of increments) add(totals, increment);
  // Later reservations may have been committed already.
  if (operations > 0) [totals.ids.operations, totals.clock] = [reservedAfter, clock];
  const before = { rest: restOf(totals), lastId: lastIdOf(totals), waiting: totals.waiting, seenAt: totals.seenAt };

  function changes(): Iterable<Statement> {
    const created = lastIdOf(totals) - before.lastId;
    if (created > operations || restOf(totals) !== before.rest) throw new OutOfScope();
    const added = totals.waiting - before.waiting;
    if (created === 0 && added === 0 && totals.seenAt === before.seenAt) return [];
    const earlier = increments.find((increment) => increment.id === id);
    const increment: Increment = {
      id,
      waiting: (earlier?.waiting ?? 0) + added,
      lastId: created > 0 ? lastIdOf(totals) : (earlier?.lastId ?? 0),
      clock: created > 0 ? totals.clock : (earlier?.clock ?? 0),
      seenAt: totals.seenAt ?? 0,
    };
    return insertions(tx, INCREMENTS, [increment]);
  }
  return { totals, changes };
}
