// Advisory locks keep write transactions apart. Each schema has one, which a transaction on the whole store holds
// alone. Those with a scope share it, and hold one lock for each of their routes.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Sequences } from '../database';
import { refuseNewer } from '../migrations/migrate';
import type { Reservation, Scope } from '../unit-of-work/scope';
import { columnsOf, type Session } from './connection/session';
import { Unreachable } from './connection/unreachable';

const LOCK_NOT_AVAILABLE = '55P03';
/** The first halves of the locks' keys, which set them apart from each other and from other programs' locks. */
const STORE_LOCK = 0x64697370;
const ROUTE_LOCK = STORE_LOCK + 1;
const SEQUENCE_LOCK = STORE_LOCK + 2;
const INSTALL_LOCK = STORE_LOCK + 3;
const TURN_INTERVAL = 50;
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
async function evictStalled(session: Session, key: number): Promise<void> {
  await session.alone(`select pg_terminate_backend(pid) from pg_stat_activity
    where pid in (select pid from pg_locks where locktype = 'advisory' and granted
      and classid in (${STORE_LOCK}, ${INSTALL_LOCK}) and objid = ${key} and objsubid = 2)
      and datname = current_database() and wait_event_type = 'Client'
      and state_change < now() - interval '${STALLED} ms'`);
}

export const sequences: Sequences = {
  set: (lastId, clock) => ({
    sql: `select setval('operation_ids', $1), setval('arrival_times', $2)`,
    parameters: [lastId, clock],
  }),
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
  const keys = scope.locks.map((lock) => keyOf(`${schema}\n${lock}`)).sort((a, b) => a - b);
  return `select pg_advisory_xact_lock_shared(${STORE_LOCK}, ${key});
    select pg_advisory_xact_lock(${ROUTE_LOCK}, key) from unnest(array[${keys.join()}]) key;
    ${scope.operations > 0 ? reserving(key, scope.operations) : ''}`;
}

interface Beginning extends Reservation {
  /** The transaction's start, which is also the clock by which pg-boss finds a job due. */
  now: number;
}

/** `format` is the number of the last migration, if it was asked for. */
type Begun = Partial<Reservation> & { now: number; format: number | null };

/**
 * Begins the transaction of an instance that is starting, once no other is installing. That can take long, and the
 * server would log an error for each wait that timed out, so this asks without waiting.
 */
async function beginInTurn(session: Session, key: number): Promise<void> {
  const deadline = performance.now() + MOST_WAITS * WAIT;
  const asking = `select pg_try_advisory_xact_lock(${INSTALL_LOCK}, ${key}) as granted`;
  while (!columnsOf<{ granted: boolean }>(await session.begin(asking)).granted) {
    await session.end('rollback');
    if (performance.now() > deadline) throw new ProblemError(problem('system', 'store-being-installed'));
    await evictStalled(session, key);
    await sleep(TURN_INTERVAL);
  }
}

/** Begins a transaction that holds its locks. What `read` sends goes in the same round trip, and runs under them. */
export async function beginLocked(
  session: Session,
  { schema, migrated }: { schema: string; migrated: boolean },
  scope: Scope | undefined,
  read: () => Promise<void>,
): Promise<Beginning> {
  const text = `set local lock_timeout = ${WAIT}; ${locking(schema, scope)}
    select ${NOW} as now, ${migrated ? '(select max(number) from migrations)' : 'null'} as format`;
  for (let waits = 1; ; waits++) {
    if (!migrated) await beginInTurn(session, keyOf(schema));
    try {
      const [begun, readAhead] = await Promise.allSettled([
        migrated ? session.begin(text) : session.query(text),
        read(),
      ]);
      if (begun.status === 'rejected') throw begun.reason;
      const { now, format, lastId = 0, clock = 0 } = columnsOf<Begun>(begun.value);
      // Another instance may have been updated while this one ran. That explains any failure to read.
      refuseNewer(format ?? 0);
      if (readAhead.status === 'rejected') throw readAhead.reason;
      return { now, lastId, clock };
    } catch (error) {
      if (!(error instanceof Unreachable) || error.code !== LOCK_NOT_AVAILABLE || waits === MOST_WAITS) throw error;
      await session.end('rollback');
      await evictStalled(session, keyOf(schema));
    }
  }
}
