import { sql } from 'kysely';

/**
 * The condition of the partial index on the status of operations. SQLite uses that index only for a query that repeats
 * its condition word for word, so add this to every query that looks for another status.
 */
export const notCompleted = sql<boolean>`status <> 'completed'`;
