// Whose data a message holds, where that is not decided by the route that stores it.
import { valuesHeldBy } from '../../../lib/document/values/held-values';
import type { StoredRecord } from '../../../lib/model/records/record';
import { attemptsOf, type MessageState } from '../tracking/message-state';

/** A part of a batch belongs to the members whose business keys it holds. Without one, it may be anyone's. */
function teamsOfBatch({ payload }: StoredRecord, { shared, position }: MessageState): string[] {
  if (!shared || position.length <= shared.position.length) return shared?.teams ?? [];
  const held = valuesHeldBy({ payload, headers: {}, properties: {} });
  const owners = [...held].flatMap((term) => (term && shared.byKey.get(term)) || []);
  return owners.length > 0 ? owners.flatMap(({ teams }) => teams) : shared.teams;
}

export function noteTeams(record: StoredRecord, state: MessageState | undefined, ofAlerts: string[] = []): void {
  const attempts = state ? attemptsOf(state) : [];
  const inherited = state?.shared
    ? teamsOfBatch(record, state)
    : attempts.flatMap((each) => each.inherited.teams ?? []);
  const teams = new Set([...ofAlerts, ...inherited]);
  if (teams.size > 0) record.teams = [...teams];
  // A Join gives each part the headers and properties of any member.
  const shared = state?.shared ? 'context' : attempts.find((each) => each.inherited.shared)?.inherited.shared;
  if (shared) record.shared = shared;
}
