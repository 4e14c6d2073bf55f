// A page of Clarification's list.
import type { Case, CaseStatus } from '../../../model/cases/cases';
import { storable } from '../../../model/work/ids';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';
import { unindexed } from '../history/search';

export interface CaseSearch {
  route?: string;
  status?: CaseStatus[];
  group?: string;
  key?: string;
  owner?: string;
  before?: number;
  limit: number;
}

/** Newest first. */
export async function findCases(
  sql: Sql,
  { route, status, group, key, owner, before, limit }: CaseSearch,
): Promise<Case[]> {
  let query = sql.selectFrom('cases').selectAll().orderBy('id', 'desc').limit(limit);
  if (route !== undefined) query = query.where('route', '=', storable(route));
  if (group !== undefined) query = query.where(key === undefined ? 'causeGroup' : unindexed('causeGroup'), '=', group);
  if (key !== undefined) query = query.where('key', '=', storable(key));
  if (owner !== undefined) query = query.where('owner', '=', storable(owner)).where('owner', 'is not', null);
  if (before !== undefined) query = query.where('id', '<', before);
  const column = group === undefined && key === undefined ? 'status' : unindexed('status');
  // Asked for one by one, each status comes from its index already in order.
  const queries = status ? [...new Set(status)].map((wanted) => query.where(column, '=', wanted)) : [query];
  const found = new Map<number, Case>();
  for (const one of queries) for (const row of await one.execute()) found.set(row.id, mappings.cases.fromRow(row));
  return [...found.values()].sort((a, b) => b.id - a.id).slice(0, limit);
}
