// Reads a route's unfinished work in pages that are bounded in bytes.
import { sql as raw } from 'kysely';
import type { Status } from '../../../model/work/operations';
import { notCompleted } from '../../partial-index';
import type { Sql } from '../../tables';
import { firstRecords, type OperationWithRecord } from '../work';

const PAGE_OPERATIONS = 200;

export interface BacklogRange {
  route: string;
  statuses: Status[];
  /** Ids. */
  after: number;
  upTo?: number;
  /** Of cases, only those that hold up a key. */
  keyedCases?: boolean;
}

/** The oldest of those operations. A page has at least one, however large. */
export async function backlogPage(sql: Sql, range: BacklogRange): Promise<OperationWithRecord[]> {
  const { route, statuses, after, upTo = Number.MAX_SAFE_INTEGER, keyedCases } = range;
  const found: { id: number; size: number }[] = [];
  for (const status of statuses) {
    const rows = await sql
      .selectFrom('operations')
      .select('id')
      .select(raw<number>`(select octet_length(record) from bodies where bodies.id = operations.body)`.as('size'))
      .where(notCompleted)
      .where('status', '=', status)
      .where('route', '=', route)
      .where('id', '>', after)
      .where('id', '<=', upTo)
      .$if(status === 'clarification' && keyedCases === true, (query) => query.where('inKeyQueue', '=', 1))
      .orderBy('id')
      .limit(PAGE_OPERATIONS)
      .execute();
    found.push(...rows);
  }
  return firstRecords(sql, found.sort((a, b) => a.id - b.id).slice(0, PAGE_OPERATIONS));
}
