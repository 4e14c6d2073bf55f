// A write transaction, from its locks to its commit.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Statement } from '../bulk';
import type { Database } from '../database';
import { OutOfScope, type Scope } from '../unit-of-work/scope';
import type { Connections } from './connection/connections';
import type { Session } from './connection/session';
import { beginLocked } from './write-lock';

/** After a transaction has left its scope, the next are likely to. They lock the whole store for this many milliseconds. */
const WITHOUT_SCOPES = 250;

/** Is given each transaction's work together with its commit, so it rejects if the transaction has left nothing. */
export type Around = <Value>(session: Session, transaction: () => Promise<Value>) => Promise<Value>;

/** If the server refuses one of the last statements, the commit behind it rolls back. */
async function commit(session: Session, last: Statement[]): Promise<void> {
  const written = Promise.all(last.map(({ sql, parameters }) => session.query(sql, parameters)));
  // The server knows nothing of a statement that the client could not encode. That failure shows within this turn.
  await Promise.race([written, nextTurn()]);
  const [, { command }] = await Promise.all([written, session.end('commit')]);
  // PostgreSQL reports this, with no error, if the work has swallowed the failure of a statement.
  if (command === 'ROLLBACK') throw new Error('The transaction was rolled back');
}

export function writerOn(
  connections: Connections,
  store: { schema: string; migrated: boolean },
  around: Around,
): Database['write'] {
  let scopesFrom = 0;
  return (work, readAhead, given) =>
    connections.use(async (session) => {
      const { sql } = session;
      for (let scope: Scope | undefined = performance.now() >= scopesFrom ? given : undefined; ; scope = undefined) {
        const { now, ...reserved } = await beginLocked(session, store, scope, async () => readAhead?.(sql));
        try {
          return await around(session, async () => {
            let last: Statement[] = [];
            const value = await work(sql, now, (statements) => void (last = [...statements]), scope && reserved);
            await commit(session, last);
            return value;
          });
        } catch (error) {
          if (!scope || !(error instanceof OutOfScope)) throw error;
          scopesFrom = performance.now() + WITHOUT_SCOPES;
          await session.end('rollback');
        }
      }
    });
}
