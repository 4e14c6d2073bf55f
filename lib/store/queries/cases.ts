// What Clarification reads.
import type { Bulk } from '../../model/bulk';
import { storable } from '../../model/ids';
import type { Case, CaseStatus, Operation } from '../../model/work';
import { selectRows } from '../bulk';
import * as mappings from '../mappings';
import type { Sql } from '../tables';
import { unindexed } from './search';

const MOST_GROUPS = 500;
const MOST_PREDECESSORS = 100;

export interface CaseSearch {
  route?: string;
  status?: CaseStatus[];
  group?: string;
  key?: string;
  before?: number;
  limit: number;
}

/** Newest first. */
export async function findCases(sql: Sql, { route, status, group, key, before, limit }: CaseSearch): Promise<Case[]> {
  let query = sql.selectFrom('cases').selectAll().orderBy('id', 'desc').limit(limit);
  if (route !== undefined) query = query.where('route', '=', storable(route));
  if (group !== undefined) query = query.where(key === undefined ? 'causeGroup' : unindexed('causeGroup'), '=', group);
  if (key !== undefined) query = query.where('key', '=', storable(key));
  if (before !== undefined) query = query.where('id', '<', before);
  const column = group === undefined && key === undefined ? 'status' : unindexed('status');
  // Asked for one by one, each status comes from its index already in order.
  const queries = status ? [...new Set(status)].map((wanted) => query.where(column, '=', wanted)) : [query];
  const found = new Map<number, Case>();
  for (const one of queries) for (const row of await one.execute()) found.set(row.id, mappings.cases.fromRow(row));
  return [...found.values()].sort((a, b) => b.id - a.id).slice(0, limit);
}

async function casesById(sql: Sql, ids: (number | null)[]): Promise<Map<number | null, Case>> {
  const rows = await selectRows(
    sql,
    'cases',
    ids.filter((id) => id !== null),
  );
  return new Map(rows.map((row) => [row.id, mappings.cases.fromRow(row)]));
}

/** The open cases by cause, largest group first. */
export async function openCaseGroups(
  sql: Sql,
  route: string | undefined,
): Promise<{ newest: Case; count: number; firstAt: number }[]> {
  const groups = await sql
    .selectFrom('cases')
    .select(({ fn }) => [fn.max('id').as('newest'), fn.countAll().as('total'), fn.min('createdAt').as('firstAt')])
    .where('status', '=', 'open')
    .$if(route !== undefined, (query) => query.where('route', '=', storable(route ?? '')))
    .groupBy(unindexed('causeGroup'))
    .orderBy('total', 'desc')
    .orderBy('newest', 'desc')
    .limit(MOST_GROUPS)
    .execute();
  const cases = await casesById(
    sql,
    groups.map(({ newest }) => newest),
  );
  return groups.flatMap(({ newest: id, total, firstAt }) => {
    const newest = cases.get(id);
    return newest ? { newest, count: Number(total), firstAt } : [];
  });
}

/** The cases that came before one, oldest first. `id` is the latest of them. */
export async function earlierCases(sql: Sql, id: number | null): Promise<Case[]> {
  const chain: Case[] = [];
  for (let next = id; next !== null && chain.length < MOST_PREDECESSORS;) {
    const item = (await casesById(sql, [next])).get(next);
    if (item) chain.unshift(item);
    next = item?.previous ?? null;
  }
  return chain;
}

export interface Reprocessed {
  item: Case;
  /** The operation that Reprocess made, and the case that it became. */
  operation: Operation | undefined;
  successor: Case | undefined;
}

export async function reprocessedCases(sql: Sql, ids: number[]): Promise<Reprocessed[]> {
  const items = [...(await casesById(sql, ids)).values()];
  const successors = await casesById(
    sql,
    items.map(({ next }) => next),
  );
  const operations = await selectRows(
    sql,
    'operations',
    items.flatMap(({ reprocessedAs }) => reprocessedAs ?? []),
  );
  return items.map((item) => ({
    item,
    operation: operations.find(({ id }) => id === item.reprocessedAs),
    successor: successors.get(item.next),
  }));
}

export async function bulkById(sql: Sql, id: number): Promise<Bulk | undefined> {
  const [row] = await selectRows(sql, 'bulks', [id]);
  return row && mappings.bulks.fromRow(row);
}
