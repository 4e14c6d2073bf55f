// A write transaction with a scope locks only some routes, and runs beside those that have locked others. One that
// turns out to need more is rolled back, and repeated with the whole store locked.
import type { RouteState } from '../../model/work/routes';
import type { Tables } from '../tables';

export interface Scope {
  routes: string[];
  /** The most operations that it will create. */
  operations: number;
}

/** The ids and the arrival time for the operations that a transaction with a scope creates. */
export interface Reservation {
  lastId: number;
  clock: number;
}

export class OutOfScope extends Error {}

/** Throws unless the locks of these routes protect an entity that has been read. */
export function checkScope({ routes }: Scope, table: keyof Tables, entity: object): void {
  if (table === 'routes') {
    // The order of a key then spans two routes.
    const { id, successor, predecessors } = entity as RouteState;
    if (!routes.includes(id) || successor !== undefined || predecessors?.length) throw new OutOfScope();
  } else if ('route' in entity && !routes.includes(entity.route as string)) throw new OutOfScope();
}
