// Copies a SQLite store into PostgreSQL in one transaction, table by table, whatever tables it has.
import { sql } from 'kysely';
import { existsSync } from 'node:fs';
import { problem, ProblemError } from '../../model/problems/problem';
import { putRows } from '../bulk';
import type { Database, Driver, QueueEntry } from '../database';
import { sqlite } from '../sqlite/driver';
import { markMoved, removeMark } from '../sqlite/moved';
import type { Sql, Tables } from '../tables';
import { postgres } from './driver';

type Table = keyof Tables;

/** Bounds the memory that large records take on their way. */
const CHARACTERS_PER_STATEMENT = 4_000_000;
const ENTRIES_PER_OFFER = 5000;
/** Each database has its own queue, and makes its own index of the text blocks. */
const NOT_COPIED = /^(?:migrations|tickets|textIndex(?:_.*)?)$/;

async function using<Value>(
  driver: Driver,
  location: string,
  role: 'writer' | 'reader',
  work: (database: Database) => Promise<Value>,
): Promise<Value> {
  let database: Database | undefined;
  try {
    return await work((database = await driver.open(location, role)));
  } catch (error) {
    const cause = driver.explain(error, location);
    throw cause ? new ProblemError(cause) : error;
  } finally {
    await database?.close();
  }
}

const tablesOf = async ({ sql: source }: Database): Promise<string[]> =>
  (await source.introspection.getTables()).map(({ name }) => name);

/** Opened for writing, a missing file or another program's database would become an empty store. */
async function refuseOtherFiles(file: string): Promise<void> {
  const tables = existsSync(file) ? await using(sqlite, file, 'reader', tablesOf) : [];
  if (!tables.includes('operations') || !tables.includes('migrations')) {
    throw new ProblemError(problem('system', 'move-no-store', { location: file }));
  }
}

async function refuseUsedTarget(tx: Sql, tables: Table[]): Promise<void> {
  for (const table of tables) {
    const { rows } = await sql`select from ${sql.id(table)} limit 1`.execute(tx);
    if (rows.length > 0) throw new ProblemError(problem('system', 'move-target-used', { table }));
  }
}

async function copyRows(source: Database, target: Database, tx: Sql, table: Table): Promise<number> {
  const { rowsPerStatement } = target.dialect;
  let rows: object[] = [];
  let characters = 0;
  let count = 0;
  for await (const row of source.sql.selectFrom(table).selectAll().stream()) {
    count += 1;
    rows.push(row);
    for (const value of Object.values(row)) if (typeof value === 'string') characters += value.length;
    if (rows.length < rowsPerStatement && characters < CHARACTERS_PER_STATEMENT) continue;
    await putRows(tx, { table, key: [] }, rows, rowsPerStatement);
    [rows, characters] = [[], 0];
  }
  await putRows(tx, { table, key: [] }, rows, rowsPerStatement);
  return count;
}

/** Queue entries that are due at the same time are offered together, which keeps their order. */
async function requeue(source: Database, target: Database, tx: Sql, now: number): Promise<void> {
  let entries: QueueEntry[] = [];
  const inOrder = source.sql.selectFrom('tickets').selectAll().orderBy('route').orderBy('lane').orderBy('dueAt');
  for await (const entry of inOrder.stream()) {
    if (entries.length >= ENTRIES_PER_OFFER && entry.dueAt !== entries.at(-1)?.dueAt) {
      await target.queue.offer(tx, entries, now);
      entries = [];
    }
    entries.push(entry);
  }
  await target.queue.offer(tx, entries, now);
}

/**
 * Returns the number of rows in each table. An operation that was running gets no job, so the first instance finds
 * it without a heartbeat and repeats it, as after any crash.
 */
export async function moveStore(file: string, url: string): Promise<Record<string, number>> {
  await refuseOtherFiles(file);
  // As its writer, this process keeps Node-RED away from the file, and brings it to the format that the target gets.
  return using(sqlite, file, 'writer', async (source) => {
    const tables = (await tablesOf(source)).filter((name) => !NOT_COPIED.test(name)) as Table[];
    return using(postgres, url, 'writer', async (target) => {
      const copied = await target.write(async (tx, now) => {
        await refuseUsedTarget(tx, tables);
        // pg-boss checks each job at the commit, which for a large backlog would outlast the limit on a statement.
        await sql`set constraints all immediate`.execute(tx);
        const counts: Record<string, number> = {};
        for (const table of tables) counts[table] = await copyRows(source, target, tx, table);
        await requeue(source, target, tx, now);
        return counts;
      });
      await markMoved(source);
      return copied;
    });
  });
}

/** Lets Node-RED use a moved file again, as it was at the move. */
export async function takeBack(file: string): Promise<void> {
  await refuseOtherFiles(file);
  removeMark(file);
}
