import { describe } from '../../model/problem';
import { recordCounts, type Run } from '../../model/routes';
import type { RouteView, RunView, TriggerView } from '../../model/views';
import { countWaiting } from '../../model/work';
import type { LiveTrigger } from '../../runs/live-trigger';
import type { Context } from '../context';
import { savedRoute, stateOf, type KnownRoute } from '../route-states';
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

/** Loads what the views of these routes need, and returns a function that builds the view of one. */
export async function routeViewer(routes: KnownRoute[], context: Context): Promise<(route: KnownRoute) => RouteView> {
  const { services, language } = context;
  const { engine, runs } = services;
  const ids = routes.map(({ id }) => id);
  const [wording, lastRuns] = await Promise.all([wordingOf(context), engine.read('lastRuns', ids)]);
  return (route) => {
    const { id, name, kind, automation, counts, outage, lastFailure } = route;
    const live = engine.routes.get(id);
    const { state, problem } = stateOf(route, services);
    const liveTriggers = runs.triggersOf(id);
    const triggers = liveTriggers.map(triggerView);
    const lastRun = lastRuns.find((run) => run.route === id);
    const [nextRunAt] = triggers.flatMap((trigger) => trigger.nextRunAt ?? []).sort();
    const refusals = live?.refusals?.();
    const input = live?.fedByDispatch() ? 'dispatch' : triggers.length > 0 ? 'trigger' : 'messages';
    return {
      id,
      name,
      kind,
      state,
      problem: problem ? describe(problem, language) : null,
      flowsStopped: problem?.code === 'flows-stopped',
      input: savedRoute(id, services)?.input ?? input,
      triggers,
      runTypes: runs.typesOf(id, liveTriggers),
      automation,
      counts,
      records: recordCounts(route),
      backlog: countWaiting(counts),
      outage: outage && {
        since: timeText(outage.since),
        cause: outage.problem ? errorView(outage.problem, language).message : null,
      },
      retrying:
        counts.retrying > 0
          ? { count: counts.retrying, cause: lastFailure ? errorView(lastFailure, language).message : null }
          : null,
      refused: refusals
        ? { count: refusals.count, cause: describe(refusals.cause, language), lastAt: timeText(refusals.at) }
        : null,
      cursor: route.cursor?.value ?? null,
      lastRun: lastRun ? runView(lastRun, wording) : null,
      nextRunAt: automation ? (nextRunAt ?? null) : null,
    };
  };
}
