// All that History tells of one operation.
import { scopedId } from '../../model/ids';
import { isWaiting, type Attempt, type Operation } from '../../model/work';
import { selectRows } from '../bulk';
import * as mappings from '../mappings';
import type { Sql } from '../tables';
import { allRoutes, operationsWithRecords, type OperationWithRecord } from './work';

const MOST_CHILDREN = 500;

export interface OperationStory extends OperationWithRecord {
  attempts: Attempt[];
  children: Operation[];
  waitsFor: number | null;
}

/** The head of the operation's key queue or, if it is that itself, of the one on a route whose place its own has taken. */
async function waitedFor(sql: Sql, { id, route, key, inLine, status, lane }: Operation): Promise<number | null> {
  if (!inLine || key === null || !isWaiting(status)) return null;
  const predecessors = lane === null ? (await allRoutes(sql)).filter(({ successor }) => successor === route) : [];
  for (const each of [route, ...predecessors.map((earlier) => earlier.id)]) {
    const [keyQueue] = await selectRows(sql, 'lines', [scopedId(each, key)]);
    if (keyQueue?.head && keyQueue.head !== id) return keyQueue.head;
  }
  return null;
}

export async function operationStory(sql: Sql, id: number): Promise<OperationStory | undefined> {
  const [found] = await operationsWithRecords(sql, [id]);
  if (!found) return undefined;
  const attempts = await sql.selectFrom('attempts').selectAll().where('operation', '=', id).orderBy('number').execute();
  const born = sql.selectFrom('operations').selectAll().where('parent', '=', id).orderBy('id').limit(MOST_CHILDREN);
  return {
    ...found,
    attempts: attempts.map((row) => mappings.attempts.fromRow(row)),
    children: await born.execute(),
    waitsFor: await waitedFor(sql, found.operation),
  };
}
