import { detailOf } from '../../model/work/operations';
import { mayBeAtTarget, WRITE_STATUSES, type Write, type WriteHead, type WriteId } from '../../model/work/writes';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';

const headOf = (row: Omit<WriteHead, 'state'> & { state: string }): WriteHead => ({
  ...row,
  state: JSON.parse(row.state) as WriteHead['state'],
});

/** Oldest first. */
export async function writeHeads(sql: Sql, operation: number): Promise<WriteHead[]> {
  const rows = await sql
    .selectFrom('writes')
    .select(['operation', 'name', 'status', 'state'])
    .where('operation', '=', operation)
    .where('status', 'in', WRITE_STATUSES)
    .execute();
  return rows.map(headOf).sort((a, b) => a.state.sentAt - b.state.sentAt);
}

export interface Relatives {
  operation: number;
  withParents: boolean;
  /** Children on these routes are left out. */
  fed: string[];
}

/** The writes of an operation's parents, the nearest first, and of the children that it or one that it replaces has had. */
export async function writesOfRelatives(
  sql: Sql,
  { operation, withParents, fed }: Relatives,
): Promise<(WriteHead & { route: string })[]> {
  async function chain(link: 'parent' | 'origin'): Promise<number[]> {
    const ids = [operation];
    for (;;) {
      const row = await sql
        .selectFrom('operations')
        .select([link, 'detail'])
        .where('id', '=', ids.at(-1) ?? 0)
        .executeTakeFirst();
      // Resend makes all writes anew.
      if (!row?.[link] || detailOf(row).resend?.operation === ids.at(-1)) return ids;
      ids.push(row[link]);
    }
  }
  const writes = sql
    .selectFrom('operations')
    .innerJoin('writes', 'writes.operation', 'operations.id')
    .select(['operation', 'name', 'writes.status', 'state', 'route'])
    .where('writes.status', 'in', WRITE_STATUSES)
    .orderBy('operation', 'desc');
  const parents = withParents ? (await chain('parent')).slice(1) : [];
  const rows = [
    ...(parents.length > 0 ? await writes.where('operations.id', 'in', parents).execute() : []),
    ...(await writes
      .where('parent', 'in', await chain('origin'))
      .where('route', 'not in', ['', ...fed])
      .execute()),
  ];
  return rows.map((row) => ({ ...headOf(row), route: row.route }));
}

async function find(sql: Sql, { operation, name }: WriteId): Promise<Write | undefined> {
  const query = sql.selectFrom('writes').selectAll().where('operation', '=', operation).where('name', '=', name);
  const row = await query.executeTakeFirst();
  return row && mappings.writes.fromRow(row);
}

/** That of a batch is stored once for all its operations, and is gone once one of them has been erased. */
export async function writeContent(sql: Sql, head: WriteHead): Promise<Pick<Write, 'request' | 'reply'>> {
  const { shared } = head.state.batch ?? {};
  const [own, ofBatch] = [await find(sql, head.state.storedWith ?? head), shared && (await find(sql, shared))];
  return { request: own?.request ?? ofBatch?.request ?? null, reply: own?.reply ?? ofBatch?.reply ?? null };
}

/** Whether a write's check would also find another write: an earlier version, say, or a line with the same article. */
export async function sharesCheck(sql: Sql, { checkId = '', idempotencyKey }: WriteHead['state']): Promise<boolean> {
  const rows = await sql
    .selectFrom('writes')
    .select(['operation', 'name', 'status', 'state'])
    .where('checkId', '=', checkId)
    .where('status', 'in', ['sent', 'succeeded'])
    .execute();
  return rows.map(headOf).some((head) => head.state.idempotencyKey !== idempotencyKey && mayBeAtTarget(head));
}
