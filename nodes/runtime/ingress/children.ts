// Names what an attempt hands to a further route, so that a repeated attempt makes no second child and loses none.
import { notePlacesInAttempt, type Arrival } from '../../../lib/model/arrivals';
import type { StoredRecord } from '../../../lib/model/work';
import { HandOverTrace, type AttemptTrace } from '../tracking/attempt-trace';
import { describeLineage, type LineageText } from '../tracking/lineage';
import type { MessageState } from '../tracking/message-state';
import type { Wiring } from '../wiring/wiring';

/** Where in its attempt a message comes from. */
export interface Origin extends LineageText {
  route: string;
  position: string;
  idempotencyKey: string;
  parentKey: string | null;
  /** How many messages have come from each place before. */
  counts: Map<string, number>;
  /** It comes straight from a dispatch, which has stored it at this route in its own commit. */
  served: boolean;
}

export function originOf(trace: AttemptTrace, state: MessageState, route: string, wiring: Wiring): Origin {
  const served = trace instanceof HandOverTrace && !state.processed && trace.handOver.served.includes(route);
  return {
    ...describeLineage(served ? undefined : state.lineage, route, wiring),
    route,
    position: state.position,
    idempotencyKey: (state.label.dispatch as { idempotencyKey: string }).idempotencyKey,
    parentKey: trace.attempt.claim.key,
    counts: served ? new Map() : trace.childCounts,
    served,
  };
}

/** Messages of one attempt share its request's headers, so their position keeps their delivery ids apart. */
export function positionAmongSiblings(
  record: StoredRecord,
  { route, position, branches, places, counts }: Origin,
): void {
  const place = route + position + branches + places;
  const earlier = counts.get(place) ?? 0;
  counts.set(place, earlier + 1);
  const suffix = branches + places + (earlier > 0 ? `+${earlier}` : '');
  if (suffix) record.position = (record.position ?? '') + suffix;
}

/** A key of its own tells a child from a Function's other messages better than its place among them, which may change. */
export function identifyChildren(arrivals: Arrival[], origin: Origin): void {
  const { idempotencyKey, position, branches, places, parentKey, counts } = origin;
  for (const arrival of arrivals) {
    const hasOwnKey = arrival.key !== undefined && arrival.key !== parentKey;
    notePlacesInAttempt([arrival], idempotencyKey + position + branches + (hasOwnKey ? '' : places), counts);
  }
}
