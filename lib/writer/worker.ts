// The thread in which the database lives, so that neither a disk flush nor a long query holds up Node-RED.
import { parentPort, workerData } from 'node:worker_threads';
import { ProblemError, type Problem } from '../model/problems/problem';
import { problemTraits } from '../model/problems/traits';
import type { Setup, Task, TaskReply } from '../model/protocol/tasks';
import { confine } from '../store/confine';
import type { Database } from '../store/database';
import { driverFor } from '../store/drivers';
import { queries, type Queries } from '../store/queries';
import type { Sql } from '../store/tables';
import { applyCommit } from './commit/apply';
import { commitWriteChanges } from './commit/write-changes';
import { StoreChoice } from './store-choice';

const setup = workerData as Setup;
const driver = driverFor(setup.location);
let opened: Promise<Database> | undefined;

const notify = (notice: Problem): void => parentPort?.postMessage({ notice } satisfies TaskReply);

async function close(): Promise<void> {
  const closing = opened;
  opened = undefined;
  await closing?.then((database) => database.close()).catch(() => undefined);
}

const open = (): Promise<Database> => (opened ??= driver.open(choice.location, setup.role, notify));
const choice: StoreChoice = new StoreChoice(setup, open, close);

async function perform(task: Task): Promise<unknown> {
  if ('close' in task) return close();
  if ('checkpoint' in task) return (await opened)?.space?.checkpoint();
  let database: Database | undefined;
  try {
    database = await choice.databaseFor(task);
    if ('copies' in task) return database.copies?.() ?? [];
    if ('writes' in task) return await commitWriteChanges(database, task.writes);
    if ('commit' in task) return await applyCommit(database, task.commit);
    return await (queries[task.query as keyof Queries] as (sql: Sql, input: unknown) => Promise<unknown>)(
      task.routes ? confine(database, task.routes) : database.sql,
      task.input,
    );
  } catch (error) {
    const unusable = driver.explain(error, choice.location);
    // The next task opens the database afresh, so work resumes by itself once the cause is gone.
    if (!database || (unusable && !problemTraits(unusable).keepsConnection)) await close();
    if (unusable) throw new ProblemError(unusable);
    throw database ? error : ProblemError.from(error, 'store-away');
  }
}

parentPort?.on('message', ({ id, task }: { id: number; task: Task }) => {
  perform(task)
    .then((value) => parentPort?.postMessage({ id, value } satisfies TaskReply))
    .catch((error: unknown) =>
      parentPort?.postMessage({ id, failure: ProblemError.from(error, 'store-fault').problem } satisfies TaskReply),
    );
});
