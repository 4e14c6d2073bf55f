// What retention reads and removes, inside a write transaction. Every statement follows an index.
import type { Operation } from '../../model/work/operations';
import type { Run } from '../../model/work/runs';
import { deleteRows, idChunks, putRows, selectRows } from '../bulk';
import type { RetentionHold, Sql, Tally } from '../tables';
import * as mappings from '../unit-of-work/mappings';

type Passed = Pick<Operation, 'id' | 'body' | 'createdAt' | 'updatedAt'>;

export function operationsAfter(tx: Sql, id: number, limit: number): Promise<Passed[]> {
  const query = tx.selectFrom('operations').select(['id', 'body', 'createdAt', 'updatedAt']);
  return query.where('id', '>', id).orderBy('id').limit(limit).execute();
}

export async function runsAfter(tx: Sql, id: number, limit: number): Promise<Run[]> {
  const rows = await tx.selectFrom('runs').selectAll().where('id', '>', id).orderBy('id').limit(limit).execute();
  return rows.map((row) => mappings.runs.fromRow(row));
}

export async function hasOperations(tx: Sql, run: number): Promise<boolean> {
  const found = await tx.selectFrom('operations').select('id').where('run', '=', run).limit(1).execute();
  return found.length > 0;
}

export const operationsBy = (tx: Sql, column: 'id' | 'parent' | 'origin', ids: number[]): Promise<Operation[]> =>
  selectRows(tx, 'operations', ids, column);

export async function holdsEndedBefore(tx: Sql, time: number, limit: number): Promise<number[]> {
  const query = tx
    .selectFrom('retentionHolds')
    .select('id')
    .where('endedAt', '<', time)
    .orderBy('endedAt')
    .limit(limit);
  return (await query.execute()).map(({ id }) => id);
}

export const putHolds = (tx: Sql, holds: RetentionHold[]): Promise<void> =>
  putRows(tx, { table: 'retentionHolds', key: ['id'], update: ['endedAt', 'waitsFor'] }, holds);

export async function releaseHolds(tx: Sql, ended: number[], now: number): Promise<void> {
  for (const chunk of idChunks(ended)) {
    await tx
      .updateTable('retentionHolds')
      .set({ endedAt: now, waitsFor: null })
      .where('waitsFor', 'in', chunk)
      .execute();
  }
}

/** Removes records with all their operations, and the attempts, writes, cases, delivery ids and search terms of those. Returns the cases' ids. */
export async function removeRecords(tx: Sql, bodies: number[], operations: number[]): Promise<number[]> {
  const cases: number[] = [];
  for (const chunk of idChunks(operations)) {
    for (const { id } of await tx.deleteFrom('cases').where('operation', 'in', chunk).returning('id').execute())
      cases.push(id);
  }
  for (const table of ['attempts', 'writes', 'deliveries', 'searchTerms'] as const)
    await deleteRows(tx, table, operations, 'operation');
  await deleteRows(tx, 'operations', operations);
  for (const table of ['bodies', 'retentionHolds'] as const) await deleteRows(tx, table, bodies);
  return cases;
}

/** Returns the listener of each alert that it has removed. */
export async function removeAlerts(
  tx: Sql,
  column: 'id' | 'operation' | 'listener',
  values: (number | string)[],
): Promise<string[]> {
  const listeners: string[] = [];
  for (const chunk of idChunks(values)) {
    const rows = await tx.deleteFrom('alerts').where(column, 'in', chunk).returning('listener').execute();
    for (const { listener } of rows) listeners.push(listener);
  }
  return listeners;
}

export async function lowerTallies(tx: Sql, changes: Tally[]): Promise<void> {
  if (changes.length === 0) return;
  await putRows(tx, mappings.tallies, changes);
  const minutes = [...new Set(changes.map(({ minute }) => minute))];
  for (const chunk of idChunks(minutes)) {
    await tx.deleteFrom('tallies').where('minute', 'in', chunk).where('count', '=', 0).execute();
  }
}

/** Removes the oldest bulk action if it ended before `time`, and returns whether it did. */
export async function removeOldestBulk(tx: Sql, time: number): Promise<boolean> {
  const row = await tx.selectFrom('bulks').selectAll().orderBy('id').limit(1).executeTakeFirst();
  const bulk = row && mappings.bulks.fromRow(row);
  if (!bulk || bulk.owner !== undefined || bulk.aliveUntil >= time) return false;
  await deleteRows(tx, 'bulks', [bulk.id]);
  return true;
}
