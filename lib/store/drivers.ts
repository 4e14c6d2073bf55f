import type { Driver } from './database';
import { isPostgresUrl } from './postgres/connection/address';

/** Drivers load on demand, so that nobody pays for a database that they do not use. */
export function driverFor(location: string): Driver {
  if (isPostgresUrl(location)) return (require('./postgres/driver') as typeof import('./postgres/driver')).postgres;
  return (require('./sqlite/driver') as typeof import('./sqlite/driver')).sqlite;
}
