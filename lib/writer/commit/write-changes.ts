// A commit that holds only writes of running attempts.
import type { WriteChanges } from '../../model/protocol/write-changes';
import { insertions, runAll, selectRunning, type RunningAttempt, type Shape } from '../../store/bulk';
import type { Database } from '../../store/database';
import * as mappings from '../../store/unit-of-work/mappings';
import { MOST_LOCKS } from './footprint';

const WITHOUT_REQUEST: Shape = { ...mappings.writes, update: ['status', 'state', 'reply', 'checkId'] };

/** Returns false, and stores nothing, if one of the attempts has ended. Only a whole commit knows what follows from that. */
export function commitWriteChanges(database: Database, { routes, changes }: WriteChanges): Promise<boolean> {
  const ids = [...new Set(changes.map(([operation]) => operation))];
  let readAhead: RunningAttempt[] | undefined;
  return database.write(
    async (tx, _now, sendWithCommit) => {
      const running = new Map((readAhead ?? (await selectRunning(tx, ids))).map((row) => [row.id, row]));
      const [whole, outcomes]: [object[], object[]] = [[], []];
      for (const [operation, attempt, idempotencyKey, name, status, state, checkId, reply, request] of changes) {
        const found = running.get(operation);
        if (found?.attempts !== attempt || found.idempotencyKey !== idempotencyKey) return false;
        if (request === undefined) outcomes.push({ operation, name, status, state, checkId, reply });
        else whole.push({ operation, name, status, state, checkId, reply, request });
      }
      const statements = [...insertions(tx, WITHOUT_REQUEST, outcomes), ...insertions(tx, mappings.writes, whole)];
      if (sendWithCommit) sendWithCommit(statements);
      else await runAll(tx, statements);
      return true;
    },
    async (tx) => void (readAhead = await selectRunning(tx, ids)),
    routes.length > MOST_LOCKS ? undefined : { locks: routes, operations: 0 },
  );
}
