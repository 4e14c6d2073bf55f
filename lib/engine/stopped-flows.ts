import type { Problem } from '../model/problems/problem';
import type { RouteDescription } from '../model/work/routes';

/** A dispatch or route as the saved flows describe it. */
export interface SavedRoute extends Pick<RouteDescription, 'id' | 'kind' | 'name'> {
  input: 'dispatch' | 'trigger' | 'messages';
}

/** Saved flows that this instance does not run, or runs only in part. */
export interface StoppedFlows {
  /** Says that the flows are stopped, and why. */
  readonly problem: Problem;
  /** Those that store messages, whether they run or not. */
  readonly routes: readonly SavedRoute[];
  /** Whether the saved flows have this dispatch or route, enabled. True of any while they cannot be read. */
  includes(id: string): boolean;
  /** Whether a node that runs sends its messages to one that has stopped. */
  cutsOff(id: string): boolean;
}
