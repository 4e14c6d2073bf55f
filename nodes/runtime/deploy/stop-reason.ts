// Why flows do not run. Node-RED says so only in the `runtime-state` events that it has for the editor.
import { problem, type Problem } from '../../../lib/model/problems/problem';
import type { RuntimeState } from '../node-red';

/** Whether Node-RED has tried to start the flows, and has given up. */
export const startFailed = ({ state, error }: RuntimeState): boolean => state !== undefined && error !== undefined;

export function stopReason({ state, error, types = [], modules = [], deploy }: RuntimeState): Problem {
  if (error === 'missing-types') return problem('system', 'types-missing', { types: types.join(', ') });
  if (error === 'missing-modules') {
    return problem('system', 'modules-missing', { modules: modules.map(({ module }) => module).join(', ') });
  }
  if (error === 'safe-mode') return problem('system', 'safe-mode');
  if (error !== undefined) return problem('system', 'flows-not-loaded', { error });
  if (deploy) return problem('system', 'deploying');
  return problem('system', state === 'stop' ? 'flows-told-to-stop' : 'flows-not-started');
}
