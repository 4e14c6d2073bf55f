// All that History tells of one operation.
import type { Attempt } from '../../../model/work/attempts';
import type { Operation } from '../../../model/work/operations';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';
import { operationsAhead } from '../cases/circumstances';
import { operationsWithRecords, type OperationWithRecord } from '../work';

const MOST_CHILDREN = 500;

export interface OperationStory extends OperationWithRecord {
  attempts: Attempt[];
  children: Operation[];
  waitsFor: number | null;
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
    waitsFor: (await operationsAhead(sql, [found.operation])).get(id)?.operation ?? null,
  };
}
