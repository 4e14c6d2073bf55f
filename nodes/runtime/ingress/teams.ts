// Whose data a message holds, where that is not decided by the route that stores it.
import type { StoredRecord } from '../../../lib/model/work';
import { attemptsOf, type MessageState } from '../tracking/message-state';

/** What a Split makes of a batch is a single record again, but has the headers and properties of any member. */
export function noteTeams(record: StoredRecord, state: MessageState | undefined, ofAlerts: string[] = []): void {
  const attempts = state ? attemptsOf(state) : [];
  const teams = new Set([
    ...ofAlerts,
    ...attempts.flatMap(({ inherited }) => inherited.teams ?? []),
    ...(state?.shared && state.position.length <= state.shared.position.length ? state.shared.teams : []),
  ]);
  if (teams.size > 0) record.teams = [...teams];
  const shared = state?.shared ? 'context' : attempts.find(({ inherited }) => inherited.shared)?.inherited.shared;
  if (shared) record.shared = shared;
}
