import { Connection } from '../../calls/connection';
import { waitsFor } from '../../engine/targets/caller';
import type { ConnectionView } from '../../model/api/views';
import { DAY } from '../../model/durations';
import { describe, problem, type Language, type Problem } from '../../model/problems/problem';
import { parkedOn } from '../../model/work/targets/parking';
import { leftFor } from '../../model/work/targets/parts';
import { isPaused, isSignInOutage, partsOfTarget, type StoredTarget } from '../../model/work/targets/shared-targets';
import type { Outage } from '../../model/work/targets/targets';
import { allowsFor, full } from '../access';
import type { Context, Services } from '../context';
import { knownRoutes } from './route-states';
import { errorView, timeText } from './wording';

const MOST_ORIGINS = 100;
/** In milliseconds. An origin that has had no work for this long is not listed. */
const LISTED_FOR = DAY;

export type StoredTargets = ReadonlyMap<string, StoredTarget>;

export const storedTargets = async ({ engine }: Pick<Services, 'engine'>): Promise<StoredTargets> =>
  new Map((await engine.read('allTargets')).map((target) => [target.id, target]));

const outageView = (outage: Outage | undefined, language: Language): ConnectionView['outage'] =>
  outage
    ? {
        since: timeText(outage.since),
        cause: outage.problem ? errorView(outage.problem, language).message : null,
        signIn: isSignInOutage(outage),
      }
    : null;

export function nameOfTarget(id: string, { connections }: Pick<Services, 'connections'>): string {
  const need = leftFor(id);
  if (need) return (need.kind === 'step' && need.name) || need.id;
  const { owner, origin } = partsOfTarget(id);
  return origin?.replace(/^.*\/\//, '') ?? connections.get(owner)?.name ?? owner;
}

/** The sentences that say why work is parked at a target. */
export function whyParked(id: string, stored: StoredTargets, services: Pick<Services, 'connections'>): Problem {
  const target = nameOfTarget(id, services);
  if (leftFor(id)) return problem('flow', 'waits-for-instance', {}, [problem('flow', 'needs-part', { name: target })]);
  const { outage, heldUntil = 0 } = stored.get(id) ?? {};
  const reason = isPaused(stored.get(partsOfTarget(id).owner)?.pause, Date.now())
    ? waitsFor(target, 'target-is-paused')
    : (outage?.problem ?? waitsFor(target, heldUntil > Date.now() ? 'target-asks-to-wait' : undefined));
  return problem('flow', 'waits-at-target', { target }, [reason]);
}

/** A team sees the connections that its routes call, and only its own work at them. */
export async function connectionViews({ services, caller, language }: Context): Promise<ConnectionView[]> {
  const { engine, connections } = services;
  if (connections.size === 0) return [];
  const [stored, known] = await Promise.all([storedTargets(services), knownRoutes(services)]);
  const parked = Map.groupBy(known.flatMap(parkedOn), ({ target }) => target);
  const backlogAt = (id: string, onlyBulk = false): number =>
    (parked.get(id) ?? []).reduce((sum, { count, isBulk }) => sum + (isBulk || !onlyBulk ? count : 0), 0);
  const byOwner = Map.groupBy(
    new Set([...parked.keys(), ...(engine.visibleRoutes ? [] : stored.keys())]),
    (id) => partsOfTarget(id).owner,
  );
  const now = Date.now();
  const views = [...connections].flatMap(([id, { name, connection, routes }]): ConnectionView[] => {
    const all = routes();
    const own = known.filter((route) => all.includes(route.id));
    if (engine.visibleRoutes && own.length === 0) return [];
    const valid = connection instanceof Connection ? connection : undefined;
    const { pause, outage, heldUntil = 0, traffic } = stored.get(id) ?? {};
    const { calls = 0, failures = 0, latency, lastFailure } = traffic ?? {};
    const ids = byOwner.get(id) ?? [];
    const origins = ids
      .filter((each) => parked.has(each) || now - (stored.get(each)?.seenAt ?? 0) < LISTED_FOR)
      .map((each) => ({
        origin: partsOfTarget(each).origin ?? '',
        backlog: backlogAt(each),
        outage: outageView(stored.get(each)?.outage, language),
      }))
      .filter((each) => each.origin && (each.backlog > 0 || each.outage))
      .sort((a, b) => b.backlog - a.backlog || a.origin.localeCompare(b.origin));
    const isOff = isPaused(pause, now);
    const mayAct = (team: string | null): boolean => allowsFor(caller, full('execution'), team);
    const view: ConnectionView = {
      id,
      name,
      origin: valid?.address.fixed?.origin ?? null,
      state: !valid ? 'invalid' : isOff ? 'paused' : outage ? 'outage' : heldUntil > now ? 'waiting' : 'active',
      problem: valid ? null : describe(connection as Problem, language),
      automation: !isOff,
      until: isOff && pause.until !== null ? timeText(pause.until) : null,
      retryAt: heldUntil > now ? timeText(heldUntil) : null,
      outage: outageView(outage, language),
      origins: origins.slice(0, MOST_ORIGINS),
      backlog: ids.reduce((sum, each) => sum + backlogAt(each), 0),
      bulkBacklog: ids.reduce((sum, each) => sum + backlogAt(each, true), 0),
      concurrency: valid?.limits.concurrency ?? null,
      rate: valid?.limits.rate ?? null,
      latency: latency === undefined ? null : Math.round(latency * 10) / 10,
      calls,
      failures,
      isFailing: traffic?.isFailing ?? false,
      lastFailure: lastFailure
        ? { at: timeText(lastFailure.at), cause: errorView(lastFailure.problem, language).message }
        : null,
      routes: own.map((route) => ({ id: route.id, name: route.name })),
      mayPause: mayAct(null) || (own.length === all.length && own.every(({ team = null }) => mayAct(team))),
    };
    return [view];
  });
  return views.sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
}
