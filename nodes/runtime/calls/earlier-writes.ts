// The writes that an attempt must not make again: its operation's own, and those that a changed flow or a move has
// brought from a parent's route or a child's to its own.
import type { Engine } from '../../../lib/engine/engine';
import type { Claim } from '../../../lib/model/protocol/commit';
import type { WriteHead } from '../../../lib/model/work/writes';
import type { Wiring } from '../wiring/wiring';
import { mayWrite } from './effects';
import { shortHash } from './write-names';

async function read(
  engine: Engine,
  wiring: Wiring,
  { operation, route, parentHasWritten }: Claim,
): Promise<WriteHead[]> {
  const fed = wiring.behind(route).flatMap(({ id, saved }) => (saved.type === 'dispatch-route' ? id : []));
  const [heads, ofRelatives] = await Promise.all([
    engine.read('writeHeads', operation),
    engine.read('writesOfRelatives', { operation, withParents: parentHasWritten === true, fed }),
  ]);
  const keys = new Set(heads.map(({ state }) => state.idempotencyKey));
  const names = new Set(heads.map(({ name }) => name));
  for (const { route: former, operation: storedWith, name, status, state } of ofRelatives) {
    if (keys.has(state.idempotencyKey)) continue;
    keys.add(state.idempotencyKey);
    if (status === 'failed' || wiring.isBehind(former, state.node.id)) continue;
    // Several children may each have had a write of this name.
    const own = names.has(name) ? shortHash(state.idempotencyKey) : name;
    names.add(own);
    heads.push({
      operation,
      name: own,
      status,
      state: {
        madeBefore: 'move',
        ...state,
        attempt: 0,
        alias: undefined,
        storedWith: { operation: storedWith, name },
      },
    });
  }
  return heads;
}

/** Gives nothing where there can be none. */
export function earlierWrites(engine: Engine, wiring: Wiring, claim: Claim): Promise<WriteHead[]> | undefined {
  const isFirst = claim.attempt === 1 && !claim.isReplacement && !claim.parentHasWritten;
  return isFirst || !mayWrite(wiring, claim.route) ? undefined : read(engine, wiring, claim);
}
