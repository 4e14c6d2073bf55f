import type { Driver } from './database';

/** Drivers load on demand, so that nobody pays for a database that they do not use. */
export function driverFor(_location: string): Driver {
  return (require('./sqlite/driver') as typeof import('./sqlite/driver')).sqlite;
}
