// Which rows a commit reads ahead, and which locks it takes.
import type { CommandRequest, Commit } from '../../model/protocol/commit';
import type { Plan } from '../../store/unit-of-work/unit-of-work';
import type { Footprint } from '../transaction';
import { commandFor } from './commands';

/** Each takes an entry in the server's table of locks. */
export const MOST_LOCKS = 32;

function upkeepOf({ poll = [], heard = [], heartbeat, register, activations, prune }: Commit): Footprint {
  const held = heartbeat?.held ?? [];
  return {
    rows: {
      routes: [...poll, ...heard, ...held.flatMap(({ route }) => route ?? [])],
      operations: held.map(({ operation }) => operation),
    },
    needsWholeStore: (register ?? activations ?? prune) !== undefined,
  };
}

export function planOf(commit: Commit, commands: CommandRequest[]): Plan {
  const footprints = commands.map(({ name, input }) => commandFor(name).touches?.(input));
  const rows: Record<string, unknown[]> = {};
  let [operations, isWhole] = [0, false];
  for (const footprint of [upkeepOf(commit), ...footprints]) {
    for (const [table, ids] of Object.entries(footprint?.rows ?? {}))
      for (const id of ids) (rows[table] ??= []).push(id);
    operations += footprint?.creates ?? 0;
    isWhole ||= !footprint || footprint.needsWholeStore === true;
  }
  const locks = [
    ...new Set([...((rows.routes ?? []) as string[]), ...footprints.flatMap((each) => each?.locks ?? [])]),
  ];
  return {
    rows,
    scope: isWhole || locks.length === 0 || locks.length > MOST_LOCKS ? undefined : { locks, operations },
  };
}
