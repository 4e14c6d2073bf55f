import '../flow/node-version';
import { Intake, isBlank, optionalField } from '../../lib/engine/intake/intake';
import { judgeForRoute } from '../../lib/engine/intake/route-plan';
import type { OpenAttempt } from '../../lib/engine/open-attempt';
import { readChoice, readNumber } from '../../lib/engine/settings';
import { problem } from '../../lib/model/problem';
import type { Policy } from '../../lib/model/routes';
import { attemptJob } from '../flow/attempt-job';
import { DEFAULT_POLICY, deployRoute } from '../flow/deploy-route';
import { incomingOf } from '../flow/message';
import { onInput, registerType, type Config, type Message, type Red } from '../flow/node-red';
import { readAnswering, receive, type Answering } from '../flow/receive';
import { failureIn } from '../flow/reply';
import { runtimeOf } from '../flow/runtime';
import { arrive, pieceOn, type Piece } from '../flow/tracking/piece';
import type { Page } from '../../lib/engine/runs/page';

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

async function receivePage(piece: Piece, page: Page, msg: Message, maxMessageBytes: number): Promise<void> {
  const failure = piece.failure ?? failureIn(msg);
  if (failure) return page.end(failure);
  page.next ||= msg.nextPage;
  await page.store(incomingOf(msg, maxMessageBytes), piece.part?.index !== undefined);
  arrive(piece, { outcome: 'completed' });
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(RED, 'dispatch-route', (node, config) => {
    let answering: Answering = {};
    runtime.tracker.use(node);

    function begin(attempt: OpenAttempt): void {
      const record = attempt.record();
      node.send([
        runtime.tracker.start(attemptJob(attempt, record), { ...record.properties, payload: record.payload }),
      ]);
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
      const piece = pieceOn(msg);
      // A trigger that feeds several routes makes a run for each, and each route takes only its own pages.
      if (piece?.job.kind === 'page' && piece.job.work.run.route === node.id) {
        return receivePage(piece, piece.job.work, msg, runtime.maxMessageBytes);
      }
      return receive(runtime, node, msg, answering);
    });
  });
};
