// What explains the state of operations. It is read for a whole page at once, and without their records.
import type { Problem } from '../../../model/problems/problem';
import type { NodeName, Outcome } from '../../../model/work/attempts';
import { scopedId } from '../../../model/work/ids';
import { awaitsAttempt, type Operation } from '../../../model/work/operations';
import { routesWaitingFor } from '../../../model/work/routes';
import { selectRows } from '../../bulk';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';
import { allRoutes } from '../work';

export interface Circumstances {
  /** The cause of its own case, and who closed that. */
  ownCase?: { problem: Problem; closedBy?: string };
  lastAttempt?: { outcome: Outcome; problem?: Problem; skippedBy?: NodeName };
  /** The earlier operation of its key that it waits for, and that one's open case. */
  ahead?: { operation: number; caseId: number | null };
}

type ByOperation<Name extends keyof Circumstances> = Map<number, Circumstances[Name]>;

async function ownCases(sql: Sql, operations: Operation[]): Promise<ByOperation<'ownCase'>> {
  const stuck = operations.filter(({ status, reason }) => status === 'clarification' || reason === 'closed');
  const rows = await selectRows(sql, 'cases', [...new Set(stuck.flatMap(({ caseId }) => caseId ?? []))]);
  return new Map(
    rows.map((row) => {
      const { problem, trail } = mappings.cases.fromRow(row).detail;
      return [row.operation, { problem, closedBy: trail.findLast(({ action }) => action === 'closed')?.user }];
    }),
  );
}

async function lastAttempts(sql: Sql, operations: Operation[]): Promise<ByOperation<'lastAttempt'>> {
  const ids = operations
    .filter(({ status, attempts }) => attempts > 0 && ['retrying', 'skipped', 'failed'].includes(status))
    .map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const rows = await sql
    .selectFrom('operations')
    .innerJoin('attempts', (join) => join.onRef('operation', '=', 'id').onRef('number', '=', 'operations.attempts'))
    .select(['operation', 'number', 'startedAt', 'endedAt', 'outcome', 'attempts.snapshot', 'attempts.detail'])
    .where('id', 'in', ids)
    .execute();
  return new Map(
    rows.map((row) => {
      const { outcome, detail } = mappings.attempts.fromRow({ ...row, output: null });
      return [row.operation, { outcome, problem: detail?.problem, skippedBy: detail?.skippedBy }];
    }),
  );
}

/** The head of each one's key queue or, if it is that itself, of the one on a route whose place its own has taken. */
export async function operationsAhead(sql: Sql, operations: Operation[]): Promise<ByOperation<'ahead'>> {
  const waiting = operations.filter(
    ({ inKeyQueue, key, status }) => inKeyQueue && key !== null && awaitsAttempt(status),
  );
  if (waiting.length === 0) return new Map();
  const routes = await allRoutes(sql);
  function keyQueuesOf({ route, key, lane }: Operation): string[] {
    const predecessors = lane === null ? routes.filter((each) => routesWaitingFor(each).includes(route)) : [];
    return [route, ...predecessors.map(({ id }) => id)].map((id) => scopedId(id, key ?? ''));
  }
  const keyQueues = await selectRows(sql, 'keyQueues', [...new Set(waiting.flatMap(keyQueuesOf))]);
  const headIds = new Map(keyQueues.map(({ id, head }) => [id, head]));
  const heads = await selectRows(sql, 'operations', [...new Set(keyQueues.flatMap(({ head }) => head ?? []))]);
  const openCases = new Map(heads.map(({ id, status, caseId }) => [id, status === 'clarification' ? caseId : null]));
  return new Map(
    waiting.map((operation) => {
      const head = keyQueuesOf(operation)
        .map((id) => headIds.get(id))
        .find((id) => id && id !== operation.id);
      return [operation.id, head ? { operation: head, caseId: openCases.get(head) ?? null } : undefined];
    }),
  );
}

/** By the id of the operation. */
export async function circumstancesOf(sql: Sql, operations: Operation[]): Promise<Map<number, Circumstances>> {
  const cases = await ownCases(sql, operations);
  const attempts = await lastAttempts(sql, operations);
  const ahead = await operationsAhead(sql, operations);
  return new Map(
    operations.map(({ id }) => [id, { ownCase: cases.get(id), lastAttempt: attempts.get(id), ahead: ahead.get(id) }]),
  );
}
