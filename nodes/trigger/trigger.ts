import '../runtime/node-version';
import type { Cron } from 'croner';
import type { NodeStatus } from 'node-red';
import { optionalField } from '../../lib/intake/intake';
import { CHOICES, LEAST_TIMEOUT, readChoice, readDuration, SETTINGS } from '../../lib/model/node-settings';
import { describe, problem, ProblemError } from '../../lib/model/problem';
import type { Run } from '../../lib/model/routes';
import type { LiveTrigger } from '../../lib/runs/live-trigger';
import type { PageRequest } from '../../lib/runs/page-request';
import type { StartRequest } from '../../lib/runs/runs';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { promiseAnswer, refusal, responseOf } from '../runtime/ingress/answer';
import { onInput, registerType, type Config, type FlowNode, type Message, type Red } from '../runtime/node-red';
import { runtimeOf, type Runtime } from '../runtime/runtime';
import { problemStatus, showStatus, statusText } from '../runtime/status';
import { PageTrace } from '../runtime/tracking/page-trace';
import { followSchedule, readSchedule } from './schedule';

const DEFAULTS = SETTINGS['dispatch-trigger'];

function readTrigger(
  runtime: Runtime,
  node: FlowNode,
  config: Config,
): { trigger: LiveTrigger; cron: Cron | undefined } {
  const { timezone, cron } = readSchedule(config);
  const runType = readChoice('runType', config.runType, CHOICES.runType);
  const changeFilter = optionalField(config.changeFilter);
  if (runType === 'incremental' && !changeFilter) throw new ProblemError(problem('flow', 'needs-change-filter'));

  function ask(page: PageRequest): void {
    const { id, type, since, keys = null } = page.run;
    const run = { id, type, since, keys, page: page.token };
    runtime.tracker.start(node, 0, new PageTrace(page), { run }, {});
  }

  const trigger: LiveTrigger = {
    id: node.id,
    name: node.name ?? '',
    schedule: cron?.getPattern(),
    timezone,
    runType,
    changeFilter,
    overlap: readDuration('overlap', config.overlap, DEFAULTS.overlap),
    timeout: readDuration('timeout', config.timeout, DEFAULTS.timeout, LEAST_TIMEOUT),
    routes: () => runtime.wiring.routesFrom(node.id, 0),
    nextRunAt: () => cron?.nextRun() ?? null,
    ask,
  };
  return { trigger, cron };
}

/** What an input message asks for. A page's own `msg.run`, which has an id, asks for nothing. */
function requestIn({ run }: Message): Pick<StartRequest, 'type' | 'keys' | 'force'> {
  const { id, type, keys, force } = (run ?? {}) as Partial<StartRequest> & { id?: unknown };
  if (id !== undefined) return {};
  return {
    type: type && readChoice('msg.run.type', type, ['full', 'incremental', 'keys'] as const),
    keys: keys ?? undefined,
    force: force === true,
  };
}

function statusOf({ language }: Runtime, run: Run | undefined): NodeStatus {
  if (!run) return { fill: 'green', shape: 'ring', text: statusText(language, 'ready') };
  const [fill, name] =
    run.status === 'reading'
      ? (['blue', 'reading'] as const)
      : run.status === 'failed'
        ? (['red', 'run-failed'] as const)
        : (['green', 'run-read'] as const);
  return { fill, shape: 'dot', text: statusText(language, name, { id: run.id }) };
}

function deploy(runtime: Runtime, node: FlowNode, config: Config): void {
  const { runs } = runtime;
  const { trigger, cron } = readTrigger(runtime, node, config);

  /** Starts a run on each route that the trigger feeds. One that cannot start does not keep the others back. */
  async function start(request: Omit<StartRequest, 'route'>): Promise<number[]> {
    if (!runtime.running) await runtime.untilRunning();
    const routes = trigger.routes();
    if (routes.length === 0) throw new ProblemError(problem('flow', 'trigger-reaches-no-route'));
    const started = await Promise.all(routes.map((route) => runs.start({ ...request, route, trigger })));
    return started.flatMap((run) => run?.id ?? []);
  }

  let last: Run | undefined;
  const refresh = showStatus(node, () => statusOf(runtime, last));
  function onProgress(run: Run): void {
    if (run.trigger !== node.id) return;
    last = run;
    refresh();
    if (run.problem && !run.cancelled)
      node.error(describe(run.problem), { payload: { run: run.id, route: run.route } });
  }

  const stopSchedule =
    cron &&
    followSchedule(cron, (scheduledFor) => {
      start({ startedBy: 'schedule', scheduledFor }).catch((error: unknown) => node.error(error, {}));
    });

  onInput(node, async (msg) => {
    const response = responseOf(msg);
    const tell = response && promiseAnswer(response);
    try {
      const ids = await start({ startedBy: 'message', ...requestIn(msg) });
      tell?.({ statusCode: 202, body: { runs: ids } });
    } catch (thrown) {
      const { problem: cause, code, message } = ProblemError.from(thrown);
      if (!tell) throw thrown;
      tell(cause.class === 'system' ? refusal(cause) : { statusCode: 409, body: { code, message } });
    }
  });

  runtime.tracker.use(node);
  runs.on('progress', onProgress);
  const remove = runs.add(trigger);
  node.on('close', () => {
    stopSchedule?.();
    runs.off('progress', onProgress);
    remove();
  });
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(RED, 'dispatch-trigger', (node, config) => {
    try {
      deploy(runtime, node, config);
    } catch (error) {
      const misconfiguration = reportMisconfiguration(node, error);
      showStatus(node, () => problemStatus(runtime.language, misconfiguration));
      onInput(node, () => Promise.reject(new ProblemError(misconfiguration)));
    }
  });
};
