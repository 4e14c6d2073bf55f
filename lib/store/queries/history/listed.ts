// Reads a stretch for `view=records`. The tallies tell which minutes have listed operations, and the rest is skipped.
import { sql as raw } from 'kysely';
import type { Status } from '../../../model/work/operations';
import type { Sql } from '../../tables';
import type { Range } from '../../text-index/blocks';
import { minuteOf } from '../../unit-of-work/unit-of-work';
import { lastUntil, type Condition, type Stretch } from './stretches';

const MINUTE = 60_000;
/** Reading so many operations is cheaper than asking about each of their minutes. */
const LEAST_WINDOW = 5000;

interface Scope {
  route?: string;
  status?: Status[];
}

/** The last minute with a listed operation, up to that of operation `id`. */
async function listedMinute(sql: Sql, { route, status }: Scope, id: number): Promise<number | undefined> {
  const operation = await sql.selectFrom('operations').select('createdAt').where('id', '=', id).executeTakeFirst();
  let query = sql
    .selectFrom('tallies')
    .select('minute')
    .where(raw<boolean>`listed > 0`);
  // Retention may have removed it meanwhile.
  if (operation) query = query.where('minute', '<=', minuteOf(operation.createdAt));
  if (route !== undefined) query = query.where('route', '=', route);
  if (status) query = query.where('status', 'in', status);
  return (await query.orderBy('minute', 'desc').limit(1).executeTakeFirst())?.minute;
}

export async function readListed(
  sql: Sql,
  stretch: Stretch,
  { limit, ...filter }: Scope & { limit: number },
  [low, high]: Range,
  condition: Condition,
): Promise<number[]> {
  const { holds } = stretch;
  const scope = holds ? { route: holds.route, status: [holds.status] } : filter;
  const found: number[] = [];
  for (let below = high; below >= low && found.length < limit;) {
    const [next] = await stretch.read([low, below], 1);
    const minute = next === undefined ? undefined : await listedMinute(sql, scope, next);
    if (next === undefined || minute === undefined) break;
    const to = Math.min(next, await lastUntil(sql, (minute + 1) * MINUTE - 1));
    const from = Math.max(low, Math.min(to - LEAST_WINDOW, (await lastUntil(sql, minute * MINUTE - 1)) + 1));
    found.push(...(await stretch.read([from, to], limit - found.length, condition)));
    below = from - 1;
  }
  return found;
}
