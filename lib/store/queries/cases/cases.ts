// What Clarification reads.
import { sql as raw, type RawBuilder } from 'kysely';
import { MOST_COUNTED_BEHIND, type Case } from '../../../model/cases/cases';
import { storable } from '../../../model/work/ids';
import type { Operation } from '../../../model/work/operations';
import { selectRows } from '../../bulk';
import { PILE_OF_CASE } from '../../statements/piles';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';
import { unindexed } from '../history/search';

const MOST_GROUPS = 500;
const MOST_PREDECESSORS = 100;
const MOST_LISTED_BEHIND = 20;

export async function casesById(sql: Sql, ids: number[]): Promise<Map<number | null, Case>> {
  const rows = await selectRows(sql, 'cases', ids);
  return new Map(rows.map((row) => [row.id, mappings.cases.fromRow(row)]));
}

/** A column of a pile's oldest or newest case. Only `cases_by_pile` has this condition and order, so no planner walks another index. */
function ofPile(column: 'id' | 'createdAt', end: 'oldest' | 'newest'): RawBuilder<number> {
  const [within, order] = end === 'oldest' ? [raw`>=`, raw`asc`] : [raw`<=`, raw`desc`];
  return raw`(select ${raw.ref(column)} from cases where ${unindexed('status')} = 'open' and ${PILE_OF_CASE} ${within} ${unindexed('piles.id')}
    order by ${PILE_OF_CASE} ${order}, id ${order} limit 1)`;
}

/** The open cases by cause, largest group first. */
export async function openCaseGroups(
  sql: Sql,
  { route, owner }: { route?: string; owner?: string } = {},
): Promise<{ newest: Case; count: number; firstAt: number }[]> {
  const groups = await sql
    .selectFrom('piles')
    .select(({ fn }) => [
      fn.max(ofPile('id', 'newest')).as('newest'),
      fn.sum('count').as('total'),
      fn.min(ofPile('createdAt', 'oldest')).as('firstAt'),
    ])
    .where('count', '>', 0)
    .$if(route !== undefined, (query) => query.where('route', '=', storable(route ?? '')))
    .$if(owner !== undefined, (query) => query.where('owner', '=', storable(owner ?? '')))
    .groupBy('causeGroup')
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
    const item: Case | undefined = await caseById(sql, next);
    if (item) chain.unshift(item);
    next = item?.previous ?? null;
  }
  return chain;
}

export const caseById = async (sql: Sql, id: number): Promise<Case | undefined> => (await casesById(sql, [id])).get(id);

/** Walks the key queues from the given operations, so the cost does not depend on how much History holds of a key. */
const behind = (operations: number[], most: number): RawBuilder<unknown> => raw`
  with recursive behind (start, id, status, following, steps) as (
    select id, id, status, "nextOfKey", 0 from operations where id in (${raw.join(operations)})
    union all
    select behind.start, next.id, next.status, next."nextOfKey", behind.steps + 1
    from behind join operations as next on next.id = behind.following where behind.steps < ${most})`;
const UNFINISHED_BEHIND = raw`steps > 0 and status not in ('completed', 'failed', 'skipped')`;

/** How many records wait behind each of these operations in its key queue. Those with none are left out. */
export async function countsBehind(sql: Sql, operations: number[]): Promise<Map<number, number>> {
  if (operations.length === 0) return new Map();
  const { rows } = await raw<{ start: number; total: number }>`${behind(operations, MOST_COUNTED_BEHIND)}
    select start, count(*) as total from behind where ${UNFINISHED_BEHIND} group by start`.execute(sql);
  return new Map(rows.map(({ start, total }) => [start, Number(total)]));
}

/** The first of them, in their order. */
export async function operationsBehind(sql: Sql, operation: number): Promise<Operation[]> {
  const { rows } = await raw<{ id: number }>`${behind([operation], MOST_LISTED_BEHIND)}
    select id from behind where ${UNFINISHED_BEHIND} order by steps`.execute(sql);
  const ids = rows.map(({ id }) => id);
  return (await selectRows(sql, 'operations', ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}
