// Bulk actions, and what has become of the records that they have sent.
import { sql as raw } from 'kysely';
import type { Bulk, BulkOutcomes, SentRecord } from '../../../model/cases/bulk';
import { lastChangeOf } from '../../../model/cases/cases';
import { isFinished, STATUSES, type Operation } from '../../../model/work/operations';
import { idChunks, selectRows } from '../../bulk';
import { notCompleted } from '../../partial-index';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';
import { casesById } from './cases';

const SCANNED_AT_ONCE = 100;

export async function bulkById(sql: Sql, id: number): Promise<Bulk | undefined> {
  const [row] = await selectRows(sql, 'bulks', [id]);
  return row && mappings.bulks.fromRow(row);
}

/** Newest first. Only a running one has a selection, which spares reading the others. */
export async function runningBulks(sql: Sql): Promise<Bulk[]> {
  const running = sql.selectFrom('bulks').selectAll().where('id', 'in', sql.selectFrom('selections').select('id'));
  return (await running.orderBy('id', 'desc').execute()).map((row) => mappings.bulks.fromRow(row));
}

/** Newest first. */
export async function findBulks(
  sql: Sql,
  { actions, before, limit }: { actions: Bulk['action'][]; before?: number; limit: number },
): Promise<Bulk[]> {
  const found: Bulk[] = [];
  const newest = sql.selectFrom('bulks').selectAll().orderBy('id', 'desc').limit(SCANNED_AT_ONCE);
  for (let below = before ?? Number.MAX_SAFE_INTEGER; below > 0 && found.length < limit;) {
    const rows = await newest.where('id', '<', below).execute();
    found.push(...rows.map((row) => mappings.bulks.fromRow(row)).filter(({ action }) => actions.includes(action)));
    below = rows.at(-1)?.id ?? 0;
  }
  return found.slice(0, limit);
}

export async function selectionOf(sql: Sql, id: number): Promise<number[] | undefined> {
  const [row] = await selectRows(sql, 'selections', [id]);
  return row && mappings.selections.fromRow(row).ids;
}

/** The route of each of these cases or operations that exists. */
export async function routesById(
  sql: Sql,
  { table, ids }: { table: 'cases' | 'operations' | 'runs'; ids: number[] },
): Promise<Map<number, string>> {
  const found = new Map<number, string>();
  for (const chunk of idChunks(ids)) {
    const rows = await sql.selectFrom(table).select(['id', 'route']).where('id', 'in', chunk).execute();
    for (const { id, route } of rows) found.set(id, route);
  }
  return found;
}

export const operationsById = (sql: Sql, ids: number[]): Promise<Operation[]> => selectRows(sql, 'operations', ids);

export async function recordBytesOfOperations(sql: Sql, ids: number[]): Promise<Map<number, number>> {
  const rows = await sql
    .selectFrom('operations')
    .innerJoin('bodies', 'bodies.id', 'operations.body')
    .select(['operations.id', raw<number>`octet_length(bodies.record)`.as('size')])
    .where('operations.id', 'in', ids)
    .execute();
  return new Map(rows.map(({ id, size }) => [id, size]));
}

/** What has become of a sent record. */
export type Fate =
  | { outcome: Exclude<keyof BulkOutcomes, 'failed'> }
  /** `case` is the new one, if the failure has opened one. `sameCause`: it is in the group of the one before. */
  | { outcome: 'failed'; case: number | null; sameCause?: boolean }
  | { outcome: 'pending'; operations: Operation[] };

const SAMPLE = 200;

/** Of the operations that a large file's case only counts, enough to tell whether they get on. */
async function someCounted(sql: Sql, caseId: number): Promise<number[]> {
  const open = STATUSES.filter((status) => !isFinished(status));
  const rows = sql.selectFrom('operations').select('id').where(notCompleted).where('status', 'in', open);
  return (await rows.where('caseId', '=', caseId).limit(SAMPLE).execute()).map(({ id }) => id);
}

async function fatesOfCases(sql: Sql, ids: number[]): Promise<Fate[]> {
  const cases = await casesById(sql, ids);
  const successors = await casesById(
    sql,
    [...cases.values()].flatMap(({ next }) => next ?? []),
  );
  const pendingOf = new Map<number, number[]>();
  for (const { id, detail } of cases.values()) {
    const { pending = [], counted } = detail.progress ?? {};
    pendingOf.set(id, counted?.open ? [...pending, ...(await someCounted(sql, id))] : pending);
  }
  const awaited = [...pendingOf.values()].flat();
  awaited.push(...[...successors.values()].flatMap(({ code, operation }) => (code === 'approval' ? operation : [])));
  const operations = new Map((await operationsById(sql, awaited)).map((operation) => [operation.id, operation]));
  return ids.map((id): Fate => {
    const item = cases.get(id);
    if (!item) return { outcome: 'skipped' };
    const { status, next, causeGroup } = item;
    if (status === 'reprocessing') {
      const pending = pendingOf.get(id) ?? [];
      return { outcome: 'pending', operations: pending.flatMap((each) => operations.get(each) ?? []) };
    }
    const approval = successors.get(next)?.code === 'approval' ? successors.get(next) : undefined;
    const toApprove = approval && operations.get(approval.operation);
    if (toApprove) return fateOfFamily([toApprove]);
    if (next !== null || status === 'closed') {
      return { outcome: 'failed', case: next, sameCause: successors.get(next)?.causeGroup === causeGroup };
    }
    return { outcome: status === 'resolved' && lastChangeOf(item)?.skipped === undefined ? 'succeeded' : 'skipped' };
  });
}

function fateOfFamily(family: Operation[]): Fate {
  // One that has been reprocessed with no case of its own was only moved to another route.
  const failed = family.find(
    ({ status, reason, caseId }) =>
      (status === 'clarification' && reason !== 'approval') ||
      (status === 'failed' && (reason !== 'reprocessed' || caseId !== null)),
  );
  if (failed) return { outcome: 'failed', case: failed.caseId };
  const operations = family.filter(({ status }) => !isFinished(status));
  if (operations.length > 0) return { outcome: 'pending', operations };
  // A dispatch that has only handed over says nothing about the record. One that was resent later was booked.
  const parents = new Set(family.map(({ parent }) => parent));
  const booked = family.some(({ id, status, listed }) => status === 'completed' && (listed || !parents.has(id)));
  return { outcome: booked ? 'succeeded' : 'skipped' };
}

/** Parents are read before their children, so a finished parent's children are never missed. */
async function fatesOfResent(sql: Sql, ranges: { first: number; last: number }[]): Promise<Fate[]> {
  const families = ranges.map((): Operation[] => []);
  const familyOf = new Map<number | null, Operation[] | undefined>();
  for (const [index, { first, last }] of ranges.entries()) {
    for (let id = first; id <= last; id++) familyOf.set(id, families[index]);
  }
  let generation = await operationsById(sql, [...familyOf.keys()].map(Number));
  while (generation.length > 0) {
    for (const operation of generation) familyOf.get(operation.id)?.push(operation);
    const moved = generation.filter(({ reason }) => reason === 'reprocessed').map(({ id }) => id);
    const parents = generation.map(({ id }) => id);
    const replacements = await selectRows(sql, 'operations', moved, 'origin');
    const children = await selectRows(sql, 'operations', parents, 'parent');
    generation = [];
    for (const [link, relatives] of [['origin', replacements] as const, ['parent', children] as const]) {
      for (const relative of relatives.filter(({ id, reason }) => !familyOf.has(id) && reason !== 'duplicate')) {
        familyOf.set(relative.id, familyOf.get(relative[link]));
        generation.push(relative);
      }
    }
  }
  return families.map(fateOfFamily);
}

/** In the order of the records, which are all of one kind. */
export function fatesOf(sql: Sql, records: SentRecord[]): Promise<Fate[]> {
  const cases = records.flatMap((record) => ('case' in record ? record.case : []));
  const ranges = records.filter((record) => 'first' in record);
  return cases.length > 0 ? fatesOfCases(sql, cases) : fatesOfResent(sql, ranges);
}

/** Each once. */
export async function codesOfCases(sql: Sql, ids: number[]): Promise<string[]> {
  const codes = new Set<string>();
  for (const chunk of idChunks(ids)) {
    const rows = await sql.selectFrom('cases').select('code').distinct().where('id', 'in', chunk).execute();
    for (const { code } of rows) codes.add(code);
  }
  return [...codes];
}
