// How many bytes of records an instance may hold for its attempts, and how its routes share them.

export const MIB = 1024 * 1024;
/** Each route may hold this much whatever the others do, so that large records never hold up a route with small ones. */
const RESERVE = MIB;

export interface RouteMemory {
  /** The bytes of the records of its attempts under way. */
  held: number;
  /** The part of `held` that belongs to idle attempts. */
  idle: number;
}

export interface Memory {
  /** The bytes that all routes share, beyond their reserves. */
  limit: number;
  routes: Map<string, RouteMemory>;
}

export function hold({ routes }: Memory, route: string, bytes: number, idle = false): void {
  const own = routes.get(route) ?? { held: 0, idle: 0 };
  own.held += bytes;
  if (idle) own.idle += bytes;
  routes.set(route, own);
}

/**
 * Whether a route may begin an attempt with a record of `size` bytes.
 *
 * Beyond its reserve, a route may take more while it works on less than is still free. One route thus stops at half the
 * limit, and leaves room for the next. Idle attempts count only towards the limit itself, since a Join's batch frees
 * nothing until it is full. The new record does not count, so that one of any size gets its turn.
 */
export function hasRoom({ limit, routes }: Memory, route: string, size: number): boolean {
  const { held = 0, idle = 0 } = routes.get(route) ?? {};
  if (held + size <= RESERVE) return true;
  let free = limit;
  for (const each of routes.values()) free -= Math.max(0, each.held - RESERVE);
  return held - idle < free;
}
