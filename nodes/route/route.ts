import '../runtime/node-version';
import type { OpenAttempt } from '../../lib/engine/attempts/open-attempt';
import { RoutePlanner } from '../../lib/intake/route-planner';
import { readPolicy } from '../../lib/model/config/node-settings';
import { problem, type Problem } from '../../lib/model/problems/problem';
import { checkEffects } from '../runtime/calls/effects';
import { deployRoute } from '../runtime/deploy/deploy-route';
import { receivePage } from '../runtime/ingress/page';
import { readAnswering, receive, type Answering } from '../runtime/ingress/receive';
import { SENDER_CREDENTIALS, SenderCheck } from '../runtime/ingress/sender-check';
import { onInput, registerType, type Red } from '../runtime/node-red';
import { runtimeOf } from '../runtime/runtime';
import { AttemptTrace } from '../runtime/tracking/traces/attempt-trace';

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(
    RED,
    'dispatch-route',
    (node, config) => {
      let answering: Answering = {};
      const check = new SenderCheck(node, config, runtime.maxMessageBytes);
      runtime.tracker.use(node);

      function startProblem(): Problem | undefined {
        // A dispatch stores its targets' records itself, so they would get past the check.
        if (check.verifies && runtime.wiring.fedByDispatch(node.id)) return problem('flow', 'sender-behind-dispatch');
        return runtime.wiring.reachesEnd(node.id) ? undefined : problem('flow', 'no-end');
      }

      function begin(attempt: OpenAttempt): void {
        const record = attempt.record();
        const trace = new AttemptTrace(attempt, record);
        runtime.tracker.start(
          node,
          0,
          trace,
          { dispatch: trace.label },
          { ...runtime.steps.withoutApproval(node.id, record.properties), payload: record.payload },
        );
      }

      deployRoute(runtime, node, config, 'route', check, (maxMessageBytes) => {
        checkEffects(config);
        answering = readAnswering(config, 1);
        return {
          policy: readPolicy(config),
          planner: new RoutePlanner(node.id, config, maxMessageBytes, undefined, (subject) =>
            runtime.steps.cancelledBy(node.id, subject),
          ),
          startProblem,
          fedByDispatch: () => runtime.wiring.fedByDispatch(node.id),
          begin,
        };
      });

      onInput(node, (msg) => receivePage(runtime, node, msg) ?? receive(runtime, node, msg, answering, check));
    },
    SENDER_CREDENTIALS,
  );
};
