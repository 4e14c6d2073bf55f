// Stores a commit's events for the nodes that listen, and decides which instance sends them.
import { concerns, type Listener, type ListenerState } from '../../model/cases/alerts';
import { DAY } from '../../model/durations';
import { removeAlerts as deleteAlerts } from '../../store/statements/history';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import type { Command, Transaction } from '../transaction';

const LEASE = 10_000;
const SEEN_EVERY = 600_000;
/** A listener's alerts wait this long for a node that is disabled, or whose instance is down. */
const KEPT_WITHOUT_NODE = DAY;

/** `instance` is given where others share the store. */
export function noteListeners({ totals, now }: UnitOfWork, listeners: Listener[], instance: string | undefined): void {
  for (const listener of listeners) {
    let state = totals.listeners?.find(({ id }) => id === listener.id);
    if (!state) (totals.listeners ??= []).push((state = { ...listener, seenAt: now, pending: 0 }));
    if (Math.abs(now - state.seenAt) > SEEN_EVERY) state.seenAt = now;
    const { lease } = state;
    // A lease that reaches too far stems from a clock that has since been set back.
    const isHeld = lease !== undefined && lease.until > now && lease.until <= now + 2 * LEASE;
    if (instance !== undefined && isHeld && lease.instance !== instance) continue;
    Object.assign(state, listener);
    if (instance !== undefined && (!isHeld || lease.until < now + LEASE / 2))
      state.lease = { instance, until: now + LEASE };
  }
}

/** Must come last in its transaction. Returns the listeners whose alerts the instance is to send. */
export function storeAlerts({ db, events }: Transaction, instance: string | undefined): string[] {
  const { listeners = [] } = db.totals;
  for (const listener of listeners) {
    for (const event of events.filter((each) => concerns(listener, each))) {
      const operation = event.kind === 'case' ? event.item.operation : null;
      db.table(mappings.alerts).put({ id: db.nextId('alerts'), listener: listener.id, operation, event });
      listener.pending += 1;
    }
  }
  const isOwn = ({ lease }: ListenerState): boolean => instance === undefined || lease?.instance === instance;
  return listeners.filter((listener) => listener.pending > 0 && isOwn(listener)).map(({ id }) => id);
}

export async function dropAlerts({ tx, totals }: UnitOfWork, column: 'id' | 'operation', ids: number[]): Promise<void> {
  if (!totals.listeners?.some(({ pending }) => pending > 0)) return;
  for (const id of await deleteAlerts(tx, column, ids)) {
    const listener = totals.listeners.find((each) => each.id === id);
    if (listener) listener.pending -= 1;
  }
}

export const announce: Command<'announce'> = {
  apply: ({ events }, event) => Promise.resolve(void events.push(event)),
};

export const removeAlerts: Command<'removeAlerts'> = { apply: ({ db }, ids) => dropAlerts(db, 'id', ids) };

export async function dropAbsentListeners({ tx, totals }: UnitOfWork, now: number): Promise<void> {
  const absent = totals.listeners?.filter(({ seenAt }) => seenAt < now - KEPT_WITHOUT_NODE) ?? [];
  if (absent.length === 0) return;
  await deleteAlerts(
    tx,
    'listener',
    absent.map(({ id }) => id),
  );
  totals.listeners = totals.listeners?.filter((listener) => !absent.includes(listener));
}
