import '../runtime/node-version';
import type { NodeStatus } from 'node-red';
import { describe, problem, type Problem } from '../../lib/model/problems/problem';
import type { Outcome } from '../../lib/model/work/attempts';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { onInput, registerType, type Red } from '../runtime/node-red';
import { runtimeOf } from '../runtime/runtime';
import { problemStatus, showStatus, statusText } from '../runtime/status';
import { stateOf } from '../runtime/tracking/message-state';
import { judge, readSettings, type ResultSettings } from './judge';

const COLOURS: Record<Outcome, NodeStatus['fill']> = {
  completed: 'green',
  skipped: 'grey',
  retry: 'blue',
  unknown: 'blue',
  clarify: 'yellow',
  failed: 'red',
};

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);
  const { language } = runtime;

  registerType(RED, 'dispatch-result', (node, config) => {
    let settings: ResultSettings | undefined;
    let misconfiguration: Problem | undefined;
    try {
      settings = readSettings(config);
    } catch (error) {
      misconfiguration = reportMisconfiguration(node, error);
    }

    let last: Outcome | 'untracked' | undefined;
    const refresh = showStatus(node, () => {
      if (misconfiguration) return problemStatus(language, misconfiguration);
      if (!last) return {};
      const fill = last === 'untracked' ? 'red' : COLOURS[last];
      // An interrupted attempt is retried.
      const text = statusText(language, `last-${last === 'unknown' ? 'retry' : last}`);
      return { fill, shape: last === 'untracked' ? 'ring' : 'dot', text };
    });

    onInput(node, (msg) => {
      const state = stateOf(msg);
      if (state && settings) last = judge(node, settings, state, msg, runtime.engine);
      else if (state) for (const trace of state.traces) trace.reach({ outcome: 'clarify', problem: misconfiguration });
      else {
        if (last !== 'untracked') node.warn(describe(problem('flow', 'untracked'), language));
        last = 'untracked';
      }
      refresh();
    });
  });
};
