// The cursors of a route that people see, and can set back.
import { problem, ProblemError } from '../model/problems/problem';
import type { RouteState } from '../model/work/routes';
import type { Cursor } from '../model/work/runs';
import type { LiveTrigger } from './live-trigger';

export interface TriggerCursor {
  trigger: string;
  cursor: Cursor | null;
}

/**
 * One for each trigger that has a change filter. The store also keeps those of deleted triggers, which may come back.
 * They are shown only while the route has no trigger at all, as when its flows are stopped.
 */
export function cursorsOf({ cursors = {} }: Pick<RouteState, 'cursors'>, triggers: LiveTrigger[]): TriggerCursor[] {
  if (triggers.length === 0) return Object.entries(cursors).map(([trigger, cursor]) => ({ trigger, cursor }));
  return triggers.flatMap(({ id: trigger, changeFilter, problem: mistake }): TriggerCursor[] => {
    const cursor = cursors[trigger] ?? null;
    // The change filter of a trigger with invalid settings is not known.
    if (!changeFilter) return mistake && cursor ? [{ trigger, cursor }] : [];
    return [{ trigger, cursor: cursor?.field === changeFilter.text ? cursor : null }];
  });
}

/** A request need not name the trigger where the route has only one cursor. */
export function chooseCursor(cursors: TriggerCursor[], trigger: string | undefined): TriggerCursor | undefined {
  const [found, second] = cursors.filter((each) => trigger === undefined || each.trigger === trigger);
  const triggers = cursors.map((each) => each.trigger).join(', ');
  if (second) throw new ProblemError(problem('data', 'cursor-needs-trigger', { triggers }));
  if (!found && trigger !== undefined) throw new ProblemError(problem('data', 'trigger-has-no-cursor', { trigger }));
  return found;
}
