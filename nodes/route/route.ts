import '../runtime/node-version';
import { Intake, isBlank, optionalField } from '../../lib/intake/intake';
import { judgeForRoute } from '../../lib/intake/route-planner';
import type { OpenAttempt } from '../../lib/engine/open-attempt';
import { readChoice, readNumber } from '../../lib/engine/settings';
import { problem } from '../../lib/model/problem';
import type { Policy } from '../../lib/model/routes';
import { DEFAULT_POLICY, deployRoute } from '../runtime/deploy/deploy-route';
import { incomingOf } from '../runtime/ingress/message';
import { onInput, registerType, type Config, type Message, type Red } from '../runtime/node-red';
import { readAnswering, receive, type Answering } from '../runtime/ingress/receive';
import { runtimeOf } from '../runtime/runtime';
import { AttemptTrace } from '../runtime/tracking/attempt-trace';
import { failureShownBy } from '../runtime/tracking/failures';
import { isEndOfCsv, stateOf } from '../runtime/tracking/message-state';
import { PageTrace } from '../runtime/tracking/page-trace';

function readPolicy(config: Config): Policy {
  const seconds = (name: 'retryDelay' | 'timeout' | 'outageLimit', least: number): number =>
    Math.round(readNumber(name, config[name], DEFAULT_POLICY[name] / 1000, least) * 1000);
  const whole = (name: 'attempts' | 'concurrency'): number =>
    Math.floor(readNumber(name, config[name], DEFAULT_POLICY[name], 1));
  return {
    order: readChoice('order', config.order, ['key', 'latest', 'none']),
    attempts: whole('attempts'),
    retryDelay: seconds('retryDelay', 0),
    timeout: seconds('timeout', 0.001),
    concurrency: whole('concurrency'),
    rate: readNumber('rate', config.rate, null) || null,
    outageLimit: seconds('outageLimit', 0),
  };
}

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

  registerType(RED, 'dispatch-route', (node, config) => {
    let answering: Answering = {};
    runtime.tracker.use(node);

    function begin(attempt: OpenAttempt): void {
      const record = attempt.record();
      const trace = new AttemptTrace(attempt, record);
      runtime.tracker.start(
        node,
        0,
        trace,
        { dispatch: trace.label },
        { ...record.properties, payload: record.payload },
      );
    }

    deployRoute(runtime, node, 'route', (maxMessageBytes) => {
      answering = readAnswering(config, 1);
      const intake = new Intake(node.id, config, maxMessageBytes);
      const key = optionalField(config.key);
      return {
        policy: readPolicy(config),
        keyed: !isBlank(config.key),
        each: intake.each,
        obstacle: () => (runtime.wiring.reachesEnd(node.id) ? undefined : problem('flow', 'no-end')),
        fedByDispatch: () => runtime.wiring.fedByDispatch(node.id),
        plan: (incoming) => ({ arrivals: intake.arrivals(incoming, (item, flaw) => judgeForRoute(key, item, flaw)) }),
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
      return receive(runtime, node, msg, answering);
    });
  });
};
