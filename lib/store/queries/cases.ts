// What Clarification reads.
import type { Bulk } from '../../model/bulk';
import { storable } from '../../model/ids';
import type { Case, Operation } from '../../model/work';
import { selectRows } from '../bulk';
import * as mappings from '../mappings';
import type { Sql } from '../tables';
import { unindexed } from './search';

const MOST_GROUPS = 500;
const MOST_PREDECESSORS = 100;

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
