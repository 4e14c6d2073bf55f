// What a person may want to hear of. It is stored in the commit that causes it, once for each node that listens.
import type { Outage } from '../work/routes';
import type { Run } from '../work/runs';
import type { Case } from './cases';

export type Announcement =
  | { kind: 'case'; item: Case }
  | { kind: 'outage'; route: string; outage: Outage; ended?: 'recovered' | 'expired' }
  | { kind: 'silence'; route: string; since: number; expectEvery: number; endedAt?: number }
  | { kind: 'run'; run: Run };

/** A node with a wired output for announcements. */
export interface Listener {
  id: string;
  /** A trigger hears of its own runs. A clarification node hears of all else on its `routes`, or on all if that is empty. */
  kind: 'trigger' | 'clarification';
  routes: string[];
  /** The routes that its announcements go through. Of their outages it is not told. */
  behind: string[];
}

export interface ListenerState extends Listener {
  /** When an instance last said that it has the node. */
  seenAt: number;
  /** How many of its alerts are stored. */
  pending: number;
  /** Where instances share the store: the one that sends its alerts, and until when. */
  lease?: { instance: string; until: number };
}

/** An announcement that a listener has yet to send. */
export interface Alert {
  id: number;
  listener: string;
  /** The operation of its case. The alert is erased with that. */
  operation: number | null;
  announcement: Announcement;
}

export const routeOf = (announcement: Announcement): string =>
  announcement.kind === 'case'
    ? announcement.item.route
    : announcement.kind === 'run'
      ? announcement.run.route
      : announcement.route;

export function concerns({ id, kind, routes, behind }: Listener, announcement: Announcement): boolean {
  if (announcement.kind === 'run') return announcement.run.trigger === id;
  const route = routeOf(announcement);
  if (kind === 'trigger' || (routes.length > 0 && !routes.includes(route))) return false;
  if (announcement.kind === 'case') return !announcement.item.detail.alertOf?.includes(id);
  return announcement.kind === 'silence' || !behind.includes(route);
}

/** Search values of a stored alert, by which erasure finds it from the operation or the key that it tells of. */
export const alertAbout = {
  operation: (id: number): string => `alert about #${id}`,
  key: (key: string): string => `alert about key ${key}`,
};
