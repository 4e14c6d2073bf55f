import type { Planner } from '../intake/intake';
import type { Problem } from '../model/problem';
import type { RouteDescription } from '../model/routes';
import type { SoughtStep } from '../model/steps';
import type { OpenAttempt } from './open-attempt';

/** A dispatch or route that is deployed on this instance, as the engine sees it. */
export interface LiveRoute extends RouteDescription {
  planner: Planner;
  /** Why it can start no attempts. */
  startProblem(): Problem | undefined;
  fedByDispatch(): boolean;
  /** Whether that step, or the one that has taken its place, lies behind it. */
  leadsTo?(step: SoughtStep): boolean;
  /** Sends the attempt's message on its way. */
  begin(attempt: OpenAttempt): void;
}
