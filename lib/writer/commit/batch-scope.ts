// Which routes a commit is likely to be confined to. A wrong guess costs only time.
import type { Batch, CommandRequest } from '../../model/protocol/batch';
import type { InputOf } from '../../model/protocol/commands';
import type { Scope } from '../../store/ledger/scope';
import { withChildren } from '../accept/accept';

/** Each takes an entry in the server's table of locks. */
const MOST_ROUTES = 32;

/** Adds to the scope, and returns false if the command needs the whole store, as one that opens a case does. */
function widen(scope: { routes: Set<string>; operations: number }, { name, input }: CommandRequest): boolean {
  if (name === 'accept') {
    const { arrivals, parentRoute } = input as InputOf<'accept'>;
    if (parentRoute !== undefined) scope.routes.add(parentRoute);
    for (const { route, cause } of withChildren(arrivals)) {
      if (cause) return false;
      scope.routes.add(route);
      scope.operations += 1;
    }
    return true;
  }
  if (name !== 'settle') return false;
  const { route, result } = input as InputOf<'settle'>;
  if (route !== undefined) scope.routes.add(route);
  return result.outcome !== 'clarify';
}

export function scopeOf(batch: Batch): Scope | undefined {
  const { commands, poll = [], heard = [], heartbeat } = batch;
  if (batch.register ?? batch.activations ?? batch.prune) return undefined;
  const held = heartbeat?.held.flatMap(({ route }) => route ?? []) ?? [];
  const scope = { routes: new Set([...poll, ...heard, ...held]), operations: 0 };
  if (!commands.every((command) => widen(scope, command))) return undefined;
  const { routes, operations } = scope;
  return routes.size > 0 && routes.size <= MOST_ROUTES ? { routes: [...routes], operations } : undefined;
}
