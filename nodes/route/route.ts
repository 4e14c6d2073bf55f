import '../runtime/node-version';
import type { OpenAttempt } from '../../lib/engine/open-attempt';
import { RoutePlanner } from '../../lib/intake/route-planner';
import { readPolicy } from '../../lib/model/node-settings';
import { problem, type Problem } from '../../lib/model/problem';
import { deployRoute } from '../runtime/deploy/deploy-route';
import { incomingOf } from '../runtime/ingress/message';
import { readAnswering, receive, type Answering } from '../runtime/ingress/receive';
import { SENDER_CREDENTIALS, SenderCheck } from '../runtime/ingress/sender-check';
import { onInput, registerType, type Message, type Red } from '../runtime/node-red';
import { runtimeOf } from '../runtime/runtime';
import { AttemptTrace } from '../runtime/tracking/attempt-trace';
import { failureShownBy } from '../runtime/tracking/failures/table';
import { isEndOfCsv, stateOf } from '../runtime/tracking/message-state';
import { PageTrace } from '../runtime/tracking/page-trace';

async function receivePage(trace: PageTrace, msg: Message, isPart: boolean, maxMessageBytes: number): Promise<void> {
  const { page } = trace;
  const failure = failureShownBy(msg);
  if (failure) return trace.fail(failure);
  page.next ||= msg.nextPage;
  if (!isEndOfCsv(msg)) await page.store(incomingOf(msg, maxMessageBytes), isPart);
  trace.stored();
}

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

      deployRoute(runtime, node, 'route', check, (maxMessageBytes) => {
        answering = readAnswering(config, 1);
        return {
          policy: readPolicy(config),
          planner: new RoutePlanner(node.id, config, maxMessageBytes),
          startProblem,
          fedByDispatch: () => runtime.wiring.fedByDispatch(node.id),
          begin,
        };
      });

      onInput(node, (msg) => {
        const state = stateOf(msg);
        // A trigger that feeds several routes makes a run for each, and each route takes only its own pages.
        const page = state?.traces.find((trace) => trace instanceof PageTrace && trace.page.run.route === node.id);
        if (state && page instanceof PageTrace) {
          state.caller?.cancel();
          return receivePage(page, msg, state.position !== '', runtime.maxMessageBytes);
        }
        return receive(runtime, node, msg, answering, check);
      });
    },
    SENDER_CREDENTIALS,
  );
};
