// A page of Clarification's list.
import { expressionBuilder, sql as raw, type SelectQueryBuilder } from 'kysely';
import { CASE_STATUSES, type Case, type CaseStatus } from '../../../model/cases/cases';
import { storable } from '../../../model/work/ids';
import type { Sql, Tables } from '../../tables';
import type { Range } from '../../text-index/blocks';
import * as mappings from '../../unit-of-work/mappings';
import { opaque } from '../history/stretches';

export interface CaseFilter {
  route?: string;
  status?: CaseStatus[];
  group?: string;
  key?: string;
  owner?: string;
  /** The ids that their operations may have. */
  operations?: Range;
}

export type CaseSearch = CaseFilter & { before?: number; limit: number };

type Query = SelectQueryBuilder<Tables, 'cases', Tables['cases']>;

/** The columns that the filter fixes, the most selective first. */
function fixedBy({ key, group, owner, route }: CaseFilter): ['key' | 'causeGroup' | 'owner' | 'route', string][] {
  const columns = [
    ['key', key],
    ['causeGroup', group],
    ['owner', owner],
    ['route', route],
  ] as const;
  return columns.flatMap(([column, value]) => (value === undefined ? [] : [[column, storable(value)]]));
}

/** It leaves the planner no index to choose. */
function matching(sql: Sql, filter: CaseFilter): Query {
  const { status, operations } = filter;
  const where = expressionBuilder<Tables, 'cases'>();
  const conditions = [
    ...fixedBy(filter).map(([column, value]) => where(column, '=', value)),
    ...(status ? [where.or(status.map((each) => where('status', '=', each)))] : []),
    ...(operations ? [where.between('operation', ...operations)] : []),
  ];
  return sql
    .selectFrom('cases')
    .selectAll()
    .where(opaque(raw<boolean>`${where.and(conditions)}`));
}

/** Each follows one index in the order of ids. A list of values keeps PostgreSQL from walking the table, as in `along`. */
function stretchesOf(sql: Sql, filter: CaseFilter): Query[] {
  const [[column, value] = []] = fixedBy(filter);
  const query = matching(sql, filter);
  if (column === undefined || value === undefined) {
    const ofStatus = (status: CaseStatus): Query =>
      query.where('status', 'in', [status, status]).orderBy('status', 'desc');
    return filter.status ? [...new Set(filter.status)].map(ofStatus) : [query];
  }
  const ofValue = query.where(column, 'in', [value, value]).where(column, 'is not', null).orderBy(column, 'desc');
  if (column === 'key') return [ofValue];
  return [...new Set(filter.status ?? CASE_STATUSES)].map((status) => ofValue.where('status', '=', status));
}

const newestFirst = (rows: Tables['cases'][], limit?: number): Case[] =>
  [...new Map(rows.map((row) => [row.id, row])).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, limit)
    .map((row) => mappings.cases.fromRow(row));

export async function casesIn(sql: Sql, filter: CaseFilter, [low, high]: Range, limit: number): Promise<Case[]> {
  const rows: Tables['cases'][] = [];
  for (const stretch of stretchesOf(sql, filter)) {
    // Until it has statistics, PostgreSQL takes any range with two ends for so short that it may as well sort it.
    const query = (low > 1 ? stretch.where('id', '>=', low) : stretch).where('id', '<=', high);
    rows.push(...(await query.orderBy('id', 'desc').limit(limit).execute()));
  }
  return newestFirst(rows, limit);
}

export async function casesAmong(sql: Sql, filter: CaseFilter, ids: number[]): Promise<Case[]> {
  return ids.length === 0 ? [] : newestFirst(await matching(sql, filter).where('id', 'in', ids).execute());
}

export const lastBefore = (before = Number.MAX_SAFE_INTEGER): number => before - 1;

/** Newest first. */
export const findCases = (sql: Sql, { before, limit, ...filter }: CaseSearch): Promise<Case[]> =>
  casesIn(sql, filter, [1, lastBefore(before)], limit);
