// What the intake makes of a message, and the writer turns into operations.
import { scopedId } from './ids';
import type { Problem } from './problem';
import type { Rule } from './rules';
import type { CaseCause } from './work';

/** A record that a dispatch or route has judged, ready to be stored. */
export interface Arrival {
  route: string;
  /** `queued` is to be attempted. `completed` is a dispatch whose work ends with storing its children. */
  status: 'queued' | 'completed' | 'skipped' | 'clarification';
  /** The encoded record. A child that has none shares its parent's. */
  record?: string;
  key?: string;
  delivery?: string;
  /** Names its place in the attempt that brought it, so that a repeated attempt makes no second operation. */
  placeInAttempt?: string;
  /** A digest of the payload, for a record from a run. */
  version?: string;
  rule?: Pick<Rule, 'id' | 'name' | 'to'>;
  cause?: CaseCause;
  /** It stands for a message that yielded no record: an unreadable one, or an empty list. */
  wholeMessage?: true;
  children?: Arrival[];
}

export interface Receipt {
  operation: number;
  status: 'accepted' | 'skipped' | 'duplicate' | 'clarification';
  problem?: Problem;
}

/** Names arrivals by their place in an attempt. `seen` counts those of the attempt that have the same place and key. */
export function notePlacesInAttempt(arrivals: Arrival[], place: string, seen: Map<string, number>): void {
  for (const arrival of arrivals) {
    const name = `${place} ${arrival.key ?? ''}`;
    const earlier = seen.get(scopedId(arrival.route, name)) ?? 0;
    seen.set(scopedId(arrival.route, name), earlier + 1);
    arrival.placeInAttempt = `${earlier} ${name}`;
  }
}
