import type { Field } from '../document/field';
import type { Problem } from '../model/problem';
import type { OpenAttempt } from './open-attempt';
import type { Incoming } from '../intake/intake';
import type { Arrival } from '../writer/accept';
import type { RouteDescription } from '../writer/routes';

/** What a dispatch or route makes of one message. */
export interface Plan {
  arrivals: Arrival[];
}

/** A dispatch or route that is deployed on this instance, as the engine sees it. */
export interface LiveRoute extends RouteDescription {
  /** Whether its records have a business key. */
  keyed: boolean;
  each: Field | undefined;
  /** Why it can start no attempts. */
  obstacle(): Problem | undefined;
  fedByDispatch(): boolean;
  /** Throws only for a message past a limit. Whatever else is wrong with it becomes a case. */
  plan(incoming: Incoming): Plan;
  /** Sends the attempt's message on its way. */
  begin(attempt: OpenAttempt): void;
}
