// Advisory locks keep write transactions apart. Each schema has one, which a transaction on the whole store holds
// alone. Those with a scope share it, and hold one lock for each of their routes.
import { CompiledQuery } from 'kysely';
import { hash } from 'node:crypto';
import type { QueryResult } from 'pg';
import type { Sequences } from '../database';
import { refuseNewer } from '../migrations/migrate';
import type { Reservation, Scope } from '../scope';
import { Unreachable } from './connections';
import type { SendQuery } from './pieces';

const LOCK_NOT_AVAILABLE = '55P03';
/** The first halves of the locks' keys, which set them apart from each other and from other programs' locks. */
const STORE_LOCK = 0x64697370;
const ROUTE_LOCK = STORE_LOCK + 1;
const SEQUENCE_LOCK = STORE_LOCK + 2;
const WAIT = 1000;
const MOST_WAITS = 6;
/** A holder that has sent the server nothing for this long is taken to be frozen. */
const STALLED = 3000;
const NOW = 'floor(extract(epoch from now()) * 1000)::bigint';

const keyOf = (name: string): number => hash('sha256', name, 'buffer').readUInt32BE() >>> 1;

/**
 * Ends the session of a holder that the server is waiting for, which rolls its transaction back. The server's own
 * timeouts would miss one that froze in the middle of a long statement or result.
 */
async function evictStalled(query: SendQuery, key: number): Promise<void> {
  await query(`select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and granted and classid = ${STORE_LOCK} and objid = ${key} and objsubid = 2
      and datname = current_database() and wait_event_type = 'Client'
      and state_change < now() - interval '${STALLED} ms'`);
}

export const sequences: Sequences = {
  set: (lastId, clock) =>
    CompiledQuery.raw(`select setval('operation_ids', $1), setval('arrival_times', $2)`, [lastId, clock]),
};

/**
 * Takes ids and a time together, so that both sort alike. The rollback frees the lock at once, and leaves the
 * sequences as they are.
 */
const reserving = (key: number, operations: number): string => `savepoint reservation;
  select pg_advisory_xact_lock(${SEQUENCE_LOCK}, ${key});
  select setval('operation_ids', ids.last_value + ${operations}) as "lastId",
    setval('arrival_times', greatest(times.last_value, ${NOW})) as clock from operation_ids ids, arrival_times times;
  rollback to reservation; release reservation;`;

function locking(schema: string, scope: Scope | undefined): string {
  const key = keyOf(schema);
  if (!scope) return `select pg_advisory_xact_lock(${STORE_LOCK}, ${key});`;
  // All transactions take them in one order, so none can wait for another that waits for it.
  const keys = scope.routes.map((route) => keyOf(`${schema}\n${route}`)).sort((a, b) => a - b);
  return `select pg_advisory_xact_lock_shared(${STORE_LOCK}, ${key});
    select pg_advisory_xact_lock(${ROUTE_LOCK}, key) from unnest(array[${keys.join()}]) key;
    ${scope.operations > 0 ? reserving(key, scope.operations) : ''}`;
}

interface Beginning extends Reservation {
  /** The transaction's start, which is also the clock by which pg-boss finds a job due. */
  now: number;
  /** The number of the last migration, if it was asked for. */
  format: number | null;
}

/** Begins a transaction that holds its locks. What `read` sends goes in the same round trip, and runs under them. */
export async function beginLocked(
  query: SendQuery,
  { schema, migrated }: { schema: string; migrated: boolean },
  scope: Scope | undefined,
  read: () => Promise<void>,
): Promise<Beginning> {
  // Only at this level does a statement see what a lock's previous holder has committed.
  const text = `begin isolation level read committed; set local lock_timeout = ${WAIT}; ${locking(schema, scope)}
    select ${NOW} as now, ${migrated ? '(select max(number) from migrations)' : 'null'} as format`;
  for (let waits = 1; ; waits++) {
    try {
      const [begun, readAhead] = await Promise.allSettled([query(text), read()]);
      if (begun.status === 'rejected') throw begun.reason;
      const rows = (begun.value as unknown as QueryResult<object>[]).flatMap((result) => result.rows);
      const beginning = Object.assign({ lastId: 0, clock: 0 }, ...rows) as Beginning;
      // Another instance may have been updated while this one ran. That explains any failure to read.
      refuseNewer(beginning.format ?? 0);
      if (readAhead.status === 'rejected') throw readAhead.reason;
      return beginning;
    } catch (error) {
      if (!(error instanceof Unreachable) || error.code !== LOCK_NOT_AVAILABLE || waits === MOST_WAITS) throw error;
      await query('rollback');
      await evictStalled(query, keyOf(schema));
    }
  }
}
