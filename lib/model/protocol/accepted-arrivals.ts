// Most attempts begin in the commit that stores their record. The engine still has that, so it need not come back.
import type { Arrival, Receipt } from './arrivals';
import type { Acceptance } from './commands';
import type { CommandRequest, CommandResult } from './commit';

/** The arrivals whose records a commit has stored, by the id of their body. */
export function acceptedArrivals(commands: CommandRequest[], results: CommandResult[]): Map<number, Arrival> {
  const accepted = new Map<number, Arrival>();
  for (const [index, { name, input }] of commands.entries()) {
    const result = results[index];
    if (name !== 'accept' || !result || 'refusal' in result) continue;
    for (const [place, { status, operation }] of (result.value as Receipt[]).entries()) {
      const arrival = (input as Acceptance).arrivals[place];
      if (status === 'accepted' && arrival?.record !== undefined) accepted.set(operation, arrival);
    }
  }
  return accepted;
}
