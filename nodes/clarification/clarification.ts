import '../runtime/node-version';
import type { NodeStatus } from 'node-red';
import type { Context } from '../../lib/api/context';
import { PERMISSIONS } from '../../lib/model/api/permissions';
import { ProblemError } from '../../lib/model/problems/problem';
import { sendAlerts } from '../runtime/alerts';
import { onInput, registerType, type Config, type FlowNode, type Red } from '../runtime/node-red';
import { runtimeOf, type Runtime } from '../runtime/runtime';
import { problemStatus, showStatus, statusText } from '../runtime/status';
import { eventOf } from './events';
import { handleRequest } from './requests';
import { covers, type Scope } from './scope';

/**
 * In milliseconds: how soon the count follows a change, and how often it is polled if other instances share the store.
 */
const RECOUNT = 200;
const SHARED_RECOUNT = 2000;

/** Shows the number of open cases. */
function showCount({ engine, language }: Runtime, node: FlowNode, scope: Scope): void {
  let cases: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  const refresh = showStatus(node, (): NodeStatus => {
    if (engine.health) return problemStatus(language, engine.health);
    if (cases === undefined) return {};
    const text = statusText(language, cases > 0 ? 'open-cases' : 'no-cases', { cases });
    return { fill: cases > 0 ? 'yellow' : 'green', shape: 'dot', text };
  });
  async function count(): Promise<void> {
    timer = undefined;
    const routes = (await engine.read('allRoutes')).filter(({ id }) => covers(scope, id));
    cases = routes.reduce((sum, { counts }) => sum + counts.clarification, 0);
  }
  const recount = (): void => void (timer ??= setTimeout(() => void count().then(refresh, refresh), RECOUNT).unref());

  const poll = engine.settings.shared ? setInterval(recount, SHARED_RECOUNT).unref() : undefined;
  engine.on('health', recount).on('event', recount);
  node.on('close', () => {
    engine.off('health', recount).off('event', recount);
    clearTimeout(timer);
    clearInterval(poll);
  });
  recount();
}

function deploy(runtime: Runtime, node: FlowNode, config: Config): void {
  const { language } = runtime;
  const scope = [config.routes ?? []].flat().map(String).filter(Boolean);
  showCount(runtime, node, scope);
  // Whoever may deploy flows can read the store anyway, so a flow needs no permissions of its own.
  const contextFor = (user: unknown): Context => ({
    services: runtime,
    language,
    caller: { user: typeof user === 'string' && user ? user : null, login: false, permissions: PERMISSIONS, teams: [] },
  });

  sendAlerts(runtime, node, 0, { kind: 'clarification', routes: scope }, ({ event }) =>
    eventOf(event, contextFor(null)),
  );

  onInput(node, async (msg) => {
    node.send([undefined, Object.assign(msg, await handleRequest(msg, scope, contextFor(msg.user)))]);
  });
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(RED, 'dispatch-clarification', (node, config) => {
    const { settingsProblem, language } = runtime;
    if (!settingsProblem) return deploy(runtime, node, config);
    showStatus(node, () => problemStatus(language, settingsProblem));
    onInput(node, () => Promise.reject(new ProblemError(settingsProblem)));
  });
};
