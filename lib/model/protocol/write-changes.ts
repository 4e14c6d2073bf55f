// Each call waits for a commit before it leaves. Most of those hold nothing but writes of running attempts, and are
// made without the rest of a commit's work: nothing is claimed, and no route is read.
import type { Write } from '../work/writes';
import type { WriteReport } from './commands';
import type { CommandRequest } from './commit';

/** A write's row, with the attempt that must be under way. Flat rows of text cross to another thread fastest. */
export type WriteChange = [
  operation: number,
  attempt: number,
  idempotencyKey: string,
  name: string,
  status: Write['status'],
  state: string,
  checkId: string | null,
  reply: string | null,
  /** Left out if the store has it. */
  request?: string | null,
];

export interface WriteChanges {
  routes: string[];
  changes: WriteChange[];
}

/** Whether the command changes only its own rows, as long as its attempt is under way. */
export const isPlainWrite = ({ name, input, carried }: CommandRequest): boolean =>
  (name === 'beginWrite' || name === 'updateWrite') &&
  !carried &&
  (input as WriteReport[]).every(({ write }) => write.state.alias === undefined);

/** For commands that are plain writes. Of several changes to one write, the last counts. */
export function writeChangesOf(commands: CommandRequest[]): WriteChanges {
  const routes = new Set<string>();
  const changes = new Map<string, WriteChange>();
  for (const { input } of commands) {
    for (const { write, attempt, idempotencyKey, route, isRequestStored } of input as WriteReport[]) {
      const { operation, name, status, state, reply, request } = write;
      const id = `${operation} ${name}`;
      const { checkId = null } = state;
      const change: WriteChange = [
        operation,
        attempt,
        idempotencyKey,
        name,
        status,
        JSON.stringify(state),
        checkId,
        reply,
      ];
      if (!isRequestStored || changes.has(id)) change.push(request);
      routes.add(route);
      changes.set(id, change);
    }
  }
  return { routes: [...routes], changes: [...changes.values()] };
}
