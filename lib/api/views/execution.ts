import { SHARED_REGISTER } from '../../engine/batch-composer';
import { describe } from '../../model/problem';
import type { RouteState, Run } from '../../model/routes';
import type { RouteView, RunView, TriggerView } from '../../model/views';
import { countWaiting } from '../../model/work';
import type { LiveTrigger } from '../../runs/live-trigger';
import type { Context, Services } from '../context';
import { errorView, timeText, wordingOf, type Wording } from './wording';

export function runView(run: Run, wording: Wording): RunView {
  const { id, route, type, status, counts, unchanged, startedBy, force, since, problem, endedAt } = run;
  return {
    id,
    route,
    routeName: wording.nameOf(route),
    type,
    status,
    counts: { ...counts, total: Object.values(counts).reduce((sum, count) => sum + count), unchanged },
    startedBy,
    user: run.user ?? null,
    force,
    since,
    missingKeys: run.missingKeys ?? [],
    cancelled: run.cancelled ?? false,
    error: problem ? errorView(problem, wording.language) : null,
    startedAt: timeText(run.startedAt),
    endedAt: endedAt === null ? null : timeText(endedAt),
  };
}

const triggerView = (trigger: LiveTrigger): TriggerView => ({
  id: trigger.id,
  name: trigger.name,
  schedule: trigger.schedule ?? null,
  timezone: trigger.timezone,
  runType: trigger.runType,
  incremental: trigger.changeFilter !== undefined,
  nextRunAt: trigger.nextRunAt()?.toISOString() ?? null,
});

/** Whether no instance has its node deployed. */
export function isGone({ id, seenAt }: RouteState, { engine }: Services): boolean {
  const elsewhere = engine.settings.shared && Date.now() - seenAt < 3 * SHARED_REGISTER;
  return !engine.routes.has(id) && !elsewhere;
}

/** A route that is deleted, or a dispatch that only forwards or looks up, is listed only while it has unfinished work. */
export function isWorthListing(route: RouteState, services: Services): boolean {
  const hasWork = countWaiting(route.counts) + route.counts.clarification > 0;
  return hasWork || !(isGone(route, services) || services.passingOn.has(route.id));
}

/** Loads what the views of these routes need, and returns a function that builds the view of one. */
export async function routeViewer(routes: RouteState[], context: Context): Promise<(route: RouteState) => RouteView> {
  const { services, language } = context;
  const { engine, runs } = services;
  const ids = routes.map(({ id }) => id);
  const [wording, lastRuns] = await Promise.all([wordingOf(context), engine.read('lastRuns', ids)]);
  return (route) => {
    const { id, name, kind, automation, counts, outage } = route;
    const live = engine.routes.get(id);
    const problem = live?.startProblem();
    const liveTriggers = runs.triggersOf(id);
    const triggers = liveTriggers.map(triggerView);
    const lastRun = lastRuns.find((run) => run.route === id);
    const [nextRunAt] = triggers.flatMap((trigger) => trigger.nextRunAt ?? []).sort();
    return {
      id,
      name,
      kind,
      state: isGone(route, services) ? 'gone' : problem ? 'stopped' : 'active',
      problem: problem ? describe(problem, language) : null,
      input: live?.fedByDispatch() ? 'dispatch' : triggers.length > 0 ? 'trigger' : 'messages',
      triggers,
      runTypes: runs.typesOf(id, liveTriggers),
      automation,
      counts,
      backlog: countWaiting(counts),
      outage: outage && {
        since: timeText(outage.since),
        cause: outage.problem ? errorView(outage.problem, language).message : null,
      },
      cursor: route.cursor?.value ?? null,
      lastRun: lastRun ? runView(lastRun, wording) : null,
      nextRunAt: automation ? (nextRunAt ?? null) : null,
    };
  };
}
