// One advisory lock for each schema puts the write transactions of all instances in sequence.
import { createHash } from 'node:crypto';
import type { QueryResult } from 'pg';
import { refuseNewer } from '../migrations/migrate';
import { Unreachable } from './connections';
import type { SendQuery } from './pieces';

const LOCK_NOT_AVAILABLE = '55P03';
/** The first half of the lock's key, which sets it apart from other programs' locks. */
const LOCK_CLASS = 0x64697370;
const WAIT = 1000;
const MOST_WAITS = 6;
/** A holder that has sent the server nothing for this long is taken to be frozen. */
const STALLED = 3000;

const keyOf = (schema: string): number => createHash('sha256').update(schema).digest().readUInt32BE() >>> 1;

/**
 * Ends the session of a holder that the server is waiting for, which rolls its transaction back. The server's own
 * timeouts would miss one that froze in the middle of a long statement or result.
 */
async function evictStalled(query: SendQuery, key: number): Promise<void> {
  await query(`select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and granted and classid = ${LOCK_CLASS} and objid = ${key} and objsubid = 2
      and datname = current_database() and wait_event_type = 'Client'
      and state_change < now() - interval '${STALLED} ms'`);
}

interface Beginning {
  /** The transaction's start, which is also the clock by which pg-boss finds a job due. */
  now: number;
  /** The number of the last migration, if it was asked for. */
  format: number | null;
}

/**
 * Begins a transaction that holds the lock, and returns its time. What `read` sends goes in the same round trip, and
 * runs under the lock.
 */
export async function beginLocked(
  query: SendQuery,
  schema: string,
  readFormat: boolean,
  read: () => Promise<void>,
): Promise<number> {
  const key = keyOf(schema);
  // Only at this level does a statement see what the lock's previous holder has committed.
  const text = `begin isolation level read committed; set local lock_timeout = ${WAIT};
    select pg_advisory_xact_lock(${LOCK_CLASS}, ${key});
    select floor(extract(epoch from now()) * 1000) as now,
      ${readFormat ? '(select max(number) from migrations)' : 'null'} as format`;
  for (let waits = 1; ; waits++) {
    try {
      const [begun, readAhead] = await Promise.allSettled([query(text), read()]);
      if (begun.status === 'rejected') throw begun.reason;
      const beginning = (begun.value as unknown as QueryResult<Beginning>[]).at(-1)?.rows[0] as Beginning;
      // Another instance may have been updated while this one ran. That explains any failure to read.
      refuseNewer(beginning.format ?? 0);
      if (readAhead.status === 'rejected') throw readAhead.reason;
      return beginning.now;
    } catch (error) {
      if (!(error instanceof Unreachable) || error.code !== LOCK_NOT_AVAILABLE || waits === MOST_WAITS) throw error;
      await query('rollback');
      await evictStalled(query, key);
    }
  }
}
