// Reads a route's unfinished work in pages that are bounded in bytes.
import { sql as raw } from 'kysely';
import type { Status } from '../../../model/work/operations';
import { notCompleted } from '../../partial-index';
import type { Sql } from '../../tables';
import { operationsWithRecords, type OperationWithRecord } from '../work';

const PAGE_OPERATIONS = 200;
const PAGE_BYTES = 2 * 1024 * 1024;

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
  const found = new Map<number, number>();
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
    for (const { id, size } of rows) found.set(id, size);
  }
  const ids: number[] = [];
  let bytes = 0;
  for (const [id, size] of [...found].sort(([a], [b]) => a - b).slice(0, PAGE_OPERATIONS)) {
    bytes += size;
    if (bytes > PAGE_BYTES && ids.length > 0) break;
    ids.push(id);
  }
  return operationsWithRecords(sql, ids);
}
