import { alertAbout, type Alert } from '../../../../lib/model/cases/alerts';
import type { Acceptance } from '../../../../lib/model/protocol/commands';
import { findingValues } from '../../../../lib/model/records/search-values';
import type { Message } from '../../node-red';
import { stateOf } from '../message-state';
import { DeliveryTrace, type Surroundings } from './delivery-trace';

/** A node may have dropped the message without saying so. */
const LONGEST_HOLD = 86_400_000;
/** These say when they let a message go. Another node that seems to hold one may have acted on it long ago. */
const KEEPING = new Set(['join', 'batch', 'sort', 'delay']);

/** Follows an alert through every node, and like a broker's message has it wait for room in the store. */
export class AlertTrace extends DeliveryTrace {
  private readonly arriving = Promise.withResolvers<boolean>();
  /** Like `ended`, but only once no Join or Delay, and no node before a route, holds it any more. */
  readonly arrived = this.arriving.promise;
  private holdLimit: NodeJS.Timeout | undefined;
  private readonly leadsToStore: Surroundings['leadsToStore'];

  constructor(
    readonly alert: Alert,
    /** Whose data it tells of. */
    readonly teams: string[],
    surroundings: Omit<Surroundings, 'overdue'>,
  ) {
    super({ ...surroundings, overdue: () => undefined });
    this.leadsToStore = surroundings.leadsToStore;
  }

  /** Even after its end: a Join may pass it on to a route much later, which must still know it for an alert. */
  override follows(): boolean {
    return true;
  }

  protected override conclude(): void {
    super.conclude();
    const isKept = this.openNodes().some(({ id, type }) => KEEPING.has(type) || this.leadsToStore(id));
    if (this.storing > 0 || isKept) {
      this.holdLimit ??= setTimeout(() => this.arriving.resolve(true), LONGEST_HOLD).unref();
    } else {
      clearTimeout(this.holdLimit);
      this.arriving.resolve(!this.interrupted);
    }
  }
}

/** What a message that stems from alerts must be stored with. */
export function alertsIn(msg: Message): Acceptance['alert'] {
  const traces = stateOf(msg)?.traces.filter((trace) => trace instanceof AlertTrace) ?? [];
  const alerts = traces.map(({ alert }) => alert);
  if (alerts.length === 0) return undefined;
  const told = alerts.filter(({ event }) => event.kind !== 'run');
  const cases = told.flatMap(({ event }) => (event.kind === 'case' ? event.item : []));
  const runs = alerts.flatMap(({ event }) => (event.kind === 'run' ? event.run : []));
  const listeners = [...told.map(({ listener }) => listener), ...cases.flatMap(({ detail }) => detail.alertOf ?? [])];
  const operations = cases.map(({ operation }) => operation);
  const values = [
    ...operations.map(alertAbout.operation),
    ...runs.flatMap(({ keys = [], vanished }) => [...keys, ...(vanished?.keys ?? [])]).map(alertAbout.key),
  ];
  return {
    listeners: [...new Set(listeners)],
    values: [...new Set(values)],
    quoted: [...new Set(cases.flatMap(findingValues))],
    teams: [...new Set(traces.flatMap(({ teams }) => teams))],
    ...(cases.length === alerts.length && { operations }),
  };
}
