import { sql } from 'kysely';
import { putRows } from '../bulk';
import type { Queue } from '../database';
import { notCompleted } from '../partial-index';

const offer: Queue['offer'] = (tx, entries) => putRows(tx, { table: 'tickets', key: [] }, entries);

/** The queue as a table. One process owns the file, so whatever is running and not held by it has been lost. */
export const tableQueue: Queue = {
  offer,
  // Their due times put them first.
  putBack: offer,

  async take(tx, route, lane, limit, now, admit) {
    const due = await tx
      .selectFrom('tickets')
      .select(['dueAt', 'operation'])
      .where('route', '=', route)
      .where('lane', '=', lane)
      .where('dueAt', '<=', now)
      .orderBy('dueAt')
      .orderBy('operation')
      .limit(limit)
      .execute();
    if (admit && due.length > 0) due.length = await admit(due.map((entry) => entry.operation));
    const last = due.at(-1);
    if (!last) return [];
    await sql`delete from tickets where route = ${route} and lane = ${lane}
      and ("dueAt", operation) <= (${last.dueAt}, ${last.operation})`.execute(tx);
    return due.map((entry) => entry.operation);
  },

  release: () => Promise.resolve(),

  async bringForward(tx, route, lane, by) {
    await sql`update tickets set "dueAt" = "dueAt" - ${by} where route = ${route} and lane = ${lane}`.execute(tx);
  },

  async nextDue(tx, route, lane) {
    const first = await tx
      .selectFrom('tickets')
      .select('dueAt')
      .where('route', '=', route)
      .where('lane', '=', lane)
      .orderBy('dueAt')
      .limit(1)
      .executeTakeFirst();
    return first?.dueAt;
  },

  async findLost(tx, held) {
    const running = await tx
      .selectFrom('operations')
      .select('id')
      .where(notCompleted)
      .where('status', '=', 'running')
      .execute();
    const mine = new Set(held.map(({ id }) => id));
    return running.map(({ id }) => id).filter((id) => !mine.has(id));
  },
};
