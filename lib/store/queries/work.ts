// What the engine itself reads.
import { sql as raw } from 'kysely';
import type { Case } from '../../model/cases/cases';
import { chunksOf } from '../../model/protocol/chunks';
import type { Attempt } from '../../model/work/attempts';
import { attemptBodyOf, signalOf, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import type { Run } from '../../model/work/runs';
import { selectRows } from '../bulk';
import { notCompleted } from '../partial-index';
import { payloadsOf } from '../statements/signals';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { casesById } from './cases/cases';

const PAGE_BYTES = 2 * 1024 * 1024;

export async function allRoutes(sql: Sql): Promise<RouteState[]> {
  const rows = await sql.selectFrom('routes').selectAll().execute();
  return rows.map((row) => mappings.routes.fromRow(row));
}

/** Each route's state as it is stored, by id. Text crosses between threads several times as fast as objects do. */
export async function routeTexts(sql: Sql): Promise<Map<string, string>> {
  const rows = await sql.selectFrom('routes').selectAll().execute();
  return new Map(rows.map(({ id, state }) => [id, state]));
}

/** By id. Much less has to cross between threads than with `allRoutes`. */
export async function routeNames(sql: Sql): Promise<Map<string, string>> {
  return new Map((await allRoutes(sql)).map(({ id, name }) => [id, name]));
}

export async function runById(sql: Sql, id: number): Promise<Run | undefined> {
  const [row] = await selectRows(sql, 'runs', [id]);
  return row && mappings.runs.fromRow(row);
}

export async function readingRunIds(sql: Sql): Promise<number[]> {
  const rows = await sql.selectFrom('runs').select('id').where('status', '=', 'reading').execute();
  return rows.map(({ id }) => id);
}

export interface OperationWithRecord {
  operation: Operation;
  /** Encoded. */
  record: string;
}

export async function operationsWithRecords(sql: Sql, ids: number[]): Promise<OperationWithRecord[]> {
  if (ids.length === 0) return [];
  const rows = await sql
    .selectFrom('operations')
    .innerJoin('bodies', 'bodies.id', 'operations.body')
    .selectAll('operations')
    .select('bodies.record')
    .where('operations.id', 'in', ids)
    .orderBy('operations.id')
    .execute();
  return rows.map(({ record, ...operation }) => ({ operation, record }));
}

/** As many of these operations as fit on a page by the sizes of their records, but at least one. */
export function firstRecords(sql: Sql, sized: { id: number; size: number }[]): Promise<OperationWithRecord[]> {
  const [page = []] = chunksOf(sized, ({ size }) => size, PAGE_BYTES);
  const ids = page.map(({ id }) => id);
  return operationsWithRecords(sql, ids);
}

/** Like `operationsWithRecords`, but with the message that a step has stored, where there is one. */
export async function operationsWithAttemptRecords(sql: Sql, ids: number[]): Promise<OperationWithRecord[]> {
  const operations = await selectRows(sql, 'operations', ids);
  const bodies = await selectRows(sql, 'bodies', [...new Set(operations.map(attemptBodyOf))]);
  const records = new Map(bodies.map(({ id, record }) => [id, record]));
  const signals = await payloadsOf(
    sql,
    operations.flatMap((operation) => signalOf(operation)?.id ?? []),
  );
  return operations.flatMap((operation) => {
    const record = records.get(attemptBodyOf(operation));
    const signal = signals.get(signalOf(operation)?.id ?? 0);
    if (record === undefined) return [];
    if (signal === undefined) return { operation, record };
    const shared = signalOf(operation)?.team === undefined ? '"shared":"signal",' : '';
    // What the record itself says of that comes later, and so counts.
    return { operation, record: `{${shared}${record.slice(1, -1)},"signal":${signal}}` };
  });
}

export async function caseWithOperation(
  sql: Sql,
  id: number,
): Promise<{ item: Case; operation: Operation } | undefined> {
  const [row] = await selectRows(sql, 'cases', [id]);
  const [operation] = row ? await selectRows(sql, 'operations', [row.operation]) : [];
  return row && operation && { operation, item: mappings.cases.fromRow(row) };
}

type CaseWithRecord = OperationWithRecord & { item: Case };

export async function casesWithRecords(sql: Sql, ids: number[]): Promise<CaseWithRecord[]> {
  const rows = await selectRows(sql, 'cases', ids);
  const operations = await operationsWithRecords(
    sql,
    rows.map(({ operation }) => operation),
  );
  const byId = new Map(operations.map((found) => [found.operation.id, found]));
  return rows.flatMap((row) => {
    const found = byId.get(row.operation);
    return found ? { ...found, item: mappings.cases.fromRow(row) } : [];
  });
}

export const caseWithRecord = async (sql: Sql, id: number): Promise<CaseWithRecord | undefined> =>
  (await casesWithRecords(sql, [id]))[0];

/** The oldest operations of a run that wait for an attempt or at a step, on whichever route. */
export async function waitingIdsOfRun(
  sql: Sql,
  filter: { run: number; after: number; limit: number },
): Promise<number[]> {
  const rows = await sql
    .selectFrom('operations')
    .select('id')
    .where('run', '=', filter.run)
    .where('id', '>', filter.after)
    .where(raw`status || ''`, 'in', ['retrying', 'queued', 'waiting'])
    .orderBy('id')
    .limit(filter.limit)
    .execute();
  return rows.map(({ id }) => id);
}

/** The oldest operations of a route that wait for an attempt or at a step. */
export async function waitingIds(sql: Sql, filter: { route: string; limit: number }): Promise<number[]> {
  const ids: number[] = [];
  for (const status of ['retrying', 'queued', 'waiting'] as const) {
    const rows = await sql
      .selectFrom('operations')
      .select('id')
      .where(notCompleted)
      .where('status', '=', status)
      .where('route', '=', filter.route)
      .orderBy('id')
      .limit(filter.limit)
      .execute();
    ids.push(...rows.map(({ id }) => id));
  }
  return ids.sort((a, b) => a - b).slice(0, filter.limit);
}

export interface FirstOutcome {
  operation: Operation;
  attempt?: Attempt;
  /** The operation's case. */
  item?: Case;
  children: number[];
}

/** How operations fared at their first attempt that did not end at a step, for callers who wait for it. */
export async function firstOutcomes(sql: Sql, ids: number[]): Promise<FirstOutcome[]> {
  if (ids.length === 0) return [];
  const operations = await selectRows(sql, 'operations', ids);
  const caseIds = operations.flatMap(({ caseId }) => caseId ?? []);
  const cases = await casesById(sql, caseIds);
  const first = await sql
    .selectFrom('attempts')
    .selectAll()
    .where('operation', 'in', ids)
    .where('number', '=', 1)
    .execute();
  const attempts = new Map(first.map((row) => [row.operation, mappings.attempts.fromRow(row)]));
  for (const [id, { detail }] of attempts) {
    if (!detail?.step) continue;
    const beyondSteps = await sql
      .selectFrom('attempts')
      .selectAll()
      .where('operation', '=', id)
      .where(raw<boolean>`coalesce(detail, '') not like '%"step":{%'`)
      .orderBy('number')
      .limit(1)
      .executeTakeFirst();
    if (beyondSteps) attempts.set(id, mappings.attempts.fromRow(beyondSteps));
    else attempts.delete(id);
  }
  const born = await sql
    .selectFrom('operations')
    .select(['id', 'parent'])
    .where('parent', 'in', ids)
    .orderBy('id')
    .execute();
  const children = Map.groupBy(born, ({ parent }) => parent);
  return operations.map((operation) => ({
    operation,
    // An attempt that has ended between the two statements counts at the next reading.
    attempt: [attempts.get(operation.id)].find(
      (each) => each && each.number <= operation.attempts - Number(operation.status === 'running'),
    ),
    item: cases.get(operation.caseId ?? 0),
    children: children.get(operation.id)?.map(({ id }) => id) ?? [],
  }));
}
