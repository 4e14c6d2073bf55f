// The sandbox's process.
import { rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { describe, problem, ProblemError } from '../../../../lib/model/problems/problem';
import type { FromSandbox, Setup, Started, ToSandbox, Trial } from '../../../../lib/testing/protocol';
import type { LookUp } from '../../../../lib/testing/sandbox-process';
import type { FlowNode, Message, Red } from '../../node-red';
import { runtimeOf } from '../../runtime';
import { attemptOf, stateOf } from '../../tracking/message-state';
import { installClock, shiftClock } from './clock';
import { enterContext } from './context';
import { harmlessFlows } from './flows';
import { startNodeRed } from './node-red';
import { Observer } from './observer';
import { Runner } from './runner';
import { configuredSecrets } from './secrets';
import { Stage } from './stage';
import { registerStandIns } from './stand-ins';
import { testMessages } from './test-messages';

/** Milliseconds for On Start code and Injects to set the context up. */
const SETTLING = 50;

const folder = process.argv[2] as string;
const tell = (message: FromSandbox): void => void process.send?.(message, () => undefined);
const lookUps = new Map<number, (values: (string | undefined)[]) => void>();
let lookUpCount = 0;
const tasks: Record<string, (input: never) => Promise<unknown>> = { start };

const askParent: LookUp = (wanted) =>
  new Promise((resolve) => {
    lookUps.set(++lookUpCount, resolve);
    tell({ kind: 'lookUp', id: lookUpCount, wanted });
  });

/** No node that runs here opens a connection. This is for one that has been overlooked. */
function forbidConnections(): void {
  Socket.prototype.connect = () => {
    throw new Error(describe(problem('target', 'test-no-reply')));
  };
}

async function start(setup: Setup & { folder: string }): Promise<Started> {
  const { flows, replaced, withModules } = harmlessFlows(setup);
  if (!setup.allowModules) forbidConnections();
  installClock();
  const observer = new Observer(setup);
  const prepared = Promise.withResolvers<{ RED: Red; stage: Stage }>();
  const errors = await startNodeRed(setup, flows, (RED) => {
    const stage = new Stage(runtimeOf(RED).engine, askParent);
    registerStandIns(RED, stage);
    const hooks = RED.hooks as unknown as {
      add(name: string, hook: (event: { msg: Message; destination: { node: FlowNode } }) => void): void;
    };
    hooks.add('onReceive.sandbox', ({ msg, destination }) => {
      const attempt = attemptOf(msg);
      shiftClock(stage.clockOffsetOf(attempt));
      const playback = stage.playbackOf(attempt);
      if (!playback) return;
      enterContext(playback.context);
      playback.observed.push(...observer.ofVisit(destination.node, msg, playback.observed));
      for (const { activity } of stateOf(msg)?.traces ?? []) playback.logs.add(activity);
    });
    prepared.resolve({ RED, stage });
  });
  const { RED, stage } = await prepared.promise;
  const runtime = runtimeOf(RED);
  stage.takeOverRoutes();
  await Promise.all([runtime.engine.commit('nothing', undefined), sleep(SETTLING)]);
  if (setup.isInBackground) setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  const runner = new Runner(RED, runtime, stage, observer, setup.language);
  tasks.run = (trials: Trial[]) => runner.run(trials);
  tasks.secrets = () => Promise.resolve([...configuredSecrets(setup), ...runner.secrets]);
  tasks.testMessages = () => testMessages(runtime, setup.flows, setup.language);
  return { replaced, withModules, errors };
}

new Worker(join(__dirname, 'orphan-watch.js'), { workerData: { parent: process.ppid, folder } }).unref();
setInterval(() => tell({ kind: 'alive' }), 1000);
// Ctrl+C reaches the whole group of processes, and the folder holds records.
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(event, () => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    process.kill(process.pid, 'SIGKILL');
  });
}

process.on('message', (message: ToSandbox) => {
  if (message.task === undefined) {
    lookUps.get(message.lookUp)?.(message.values);
    return void lookUps.delete(message.lookUp);
  }
  tasks[message.task]?.(message.input as never).then(
    (output) => tell({ kind: 'done', output }),
    (error) => tell({ kind: 'failed', problem: ProblemError.from(error).problem }),
  );
});
