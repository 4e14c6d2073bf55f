import type { Alert } from '../../../lib/model/alerts';
import type { Acceptance } from '../../../lib/model/commands';
import { findingValues } from '../../../lib/model/search-values';
import { DeliveryTrace } from './delivery-trace';
import type { Message } from '../node-red';
import { stateOf } from './message-state';

/** Follows an alert through every node, and like a broker's message has it wait for room in the store. */
export class AlertTrace extends DeliveryTrace {
  constructor(
    readonly alert: Alert,
    running: () => boolean,
  ) {
    super({ running, leadsToStore: () => true, overdue: () => undefined });
  }

  /** Even after its end: a Join may pass it on to a route much later, which must still know it for an alert. */
  override follows(): boolean {
    return true;
  }
}

/** What a message that stems from alerts about cases must be stored with. */
export function alertsIn(msg: Message): Acceptance['alert'] {
  const alerts = stateOf(msg)?.traces.flatMap((trace) => (trace instanceof AlertTrace ? trace.alert : [])) ?? [];
  const told = alerts.filter(({ announcement }) => announcement.kind !== 'run');
  if (told.length === 0) return undefined;
  const cases = told.flatMap(({ announcement }) => (announcement.kind === 'case' ? announcement.item : []));
  const listeners = [...told.map(({ listener }) => listener), ...cases.flatMap(({ detail }) => detail.alertOf ?? [])];
  return { listeners: [...new Set(listeners)], values: [...new Set(cases.flatMap(findingValues))] };
}
