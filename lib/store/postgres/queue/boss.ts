// pg-boss, and the connection for those of its statements that its API lets no caller place in a transaction.
import { AsyncLocalStorage } from 'node:async_hooks';
import { PgBoss, type Db } from 'pg-boss';
import type { Connections } from '../connection/connections';
import type { Session } from '../connection/session';
import type { Around } from '../transactions';

const OWN_TRANSACTION = /^\s*BEGIN;(.*)COMMIT;\s*$/s;

/** A script of pg-boss would commit the transaction that it is sent in. Sent alone, a script is atomic anyway. */
export const withoutTransaction = (text: string): string => OWN_TRANSACTION.exec(text)?.[1] ?? text;

export function bossOn(db: Db, schema: string, migrate: boolean): PgBoss {
  const boss = new PgBoss({
    db,
    schema: `"${schema}"`,
    migrate,
    createSchema: false,
    supervise: false,
    schedule: false,
    registerInstance: false,
  });
  // These come from its timers, while the database is away. The next commit reports that.
  return boss.on('error', () => undefined);
}

export class Boss {
  readonly api: PgBoss;

  private readonly queues = new Set<string>();
  /** The transaction in whose course pg-boss is called, with the queues that a rollback would remove. */
  private readonly joined = new AsyncLocalStorage<{ session: Session; queues: Set<string> }>();

  constructor(connections: Connections, schema: string) {
    const executeSql: Db['executeSql'] = (text, values) =>
      (this.joined.getStore()?.session ?? connections).query(withoutTransaction(text), values);
    this.api = bossOn({ executeSql }, schema, false);
  }

  /** A pooler may have no second session to give until the transaction ends, so there pg-boss joins it. */
  readonly around: Around = async (session, transaction) => {
    if (!session.pooled) return transaction();
    const queues = new Set<string>();
    const value = await this.joined.run({ session, queues }, transaction);
    for (const name of queues) this.queues.add(name);
    return value;
  };

  readonly needQueue = async (name: string): Promise<void> => {
    if (this.queues.has(name)) return;
    const queues = this.joined.getStore()?.queues ?? this.queues;
    if (!queues.has(name)) await this.api.createQueue(name);
    queues.add(name);
  };

  async stop(): Promise<void> {
    await this.api.stop({ graceful: false });
    this.joined.disable();
  }
}
