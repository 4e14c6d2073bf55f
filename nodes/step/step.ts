import '../runtime/node-version';
import type { NodeStatus } from 'node-red';
import { readDocument } from '../../lib/document/document';
import type { Subject } from '../../lib/document/field';
import { Budget } from '../../lib/intake/limits';
import { storable } from '../../lib/model/ids';
import { problem, ProblemError, type Problem } from '../../lib/model/problem';
import type { RouteState } from '../../lib/model/routes';
import type { StepReached, WaitKind } from '../../lib/model/steps';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { headersOf, propertiesOf } from '../runtime/ingress/message';
import { onInput, registerType, type FlowNode, type Message, type Red } from '../runtime/node-red';
import { runtimeOf, type Runtime } from '../runtime/runtime';
import { problemStatus, showStatus, statusText } from '../runtime/status';
import { AttemptTrace } from '../runtime/tracking/attempt-trace';
import { failureAt } from '../runtime/tracking/failures/table';
import { isEndOfCsv, stateOf, type MessageState } from '../runtime/tracking/message-state';
import { readKind, readWait, type WaitFor } from './settings';

/** A step without a name is known by its place, so that a clerk can tell a route's steps apart. */
function nameOf({ steps }: Runtime, node: FlowNode, route: string): string {
  return storable(node.name || `#${steps.behind(route).indexOf(node) + 1}`);
}

/** The one operation that can go on from here. */
function traceOf({ traces, caller }: MessageState, step: string): AttemptTrace {
  const [trace, ...others] = traces;
  const refusal = (code: Problem['code']): ProblemError => new ProblemError(problem('flow', code, { step }));
  if (!(trace instanceof AttemptTrace)) throw refusal('step-in-reading');
  if (others.length > 0) throw refusal('step-in-batch');
  if (caller) throw refusal('step-in-link-call');
  if (trace.hasSucceeded) throw refusal('step-after-end');
  return trace;
}

/** A step keeps the last reply's status, which the nodes after it may branch on. */
function encodeMessage(msg: Message, { inherited }: AttemptTrace, limit: number): string {
  const { approval: _approval, ...properties } = propertiesOf(msg);
  for (const name of ['statusCode', 'reason']) {
    if (typeof msg[name] === 'string' || typeof msg[name] === 'number') properties[name] = msg[name];
  }
  const budget = new Budget(limit);
  budget.checkPayload(msg.payload);
  return budget.encode({ ...inherited, payload: msg.payload, properties });
}

/** Finds the nodes that name the key or its holder, such as a Function that makes a call of its own. */
const NAMES_KEY = /idempotency|\.dispatch\b|\bdispatch\s*[,.}]|\\["']dispatch|'dispatch'/i;

function mayHaveReadKey({ wiring }: Runtime, { activity }: AttemptTrace): boolean {
  if (activity.size > 0) return true;
  return activity.wholePath()?.some((id) => NAMES_KEY.test(JSON.stringify(wiring.graph.get(id)?.saved ?? ''))) ?? true;
}

function reach(runtime: Runtime, node: FlowNode, waitFor: WaitFor, state: MessageState, msg: Message): void {
  const [first] = state.traces;
  const name = nameOf(runtime, node, first instanceof AttemptTrace ? first.attempt.claim.route : '');
  try {
    const trace = traceOf(state, name);
    const subject = (): Subject => ({ document: readDocument(msg.payload), headers: headersOf(msg), msg });
    const step: StepReached = { id: node.id, name, wait: waitFor(subject, trace.attempt.claim.key) };
    if (!mayHaveReadKey(runtime, trace)) step.keyUnread = true;
    trace.reachStep(node, step, encodeMessage(msg, trace, runtime.maxMessageBytes));
  } catch (error) {
    const failure = failureAt(node, 'clarify', ProblemError.from(error).problem);
    for (const trace of state.traces) trace.fail(failure);
    state.caller?.cancel();
  }
}

function showWaiting(runtime: Runtime, node: FlowNode): void {
  const { engine, language } = runtime;
  const byRoute = new Map<string, number>();
  const refresh = showStatus(node, (): NodeStatus => {
    const waiting = [...byRoute.values()].reduce((sum, count) => sum + count, 0);
    return waiting > 0 ? { fill: 'blue', shape: 'dot', text: statusText(language, 'waiting', { waiting }) } : {};
  });
  function onWaits({ id, waitingAt = {} }: RouteState): void {
    const count = waitingAt[node.id]?.count ?? 0;
    if (count === (byRoute.get(id) ?? 0)) return;
    byRoute.set(id, count);
    refresh();
  }
  engine.on('waits', onWaits);
  node.on('close', () => engine.off('waits', onWaits));
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(RED, 'dispatch-step', (node, config) => {
    let waitFor: WaitFor;
    let kind: WaitKind | undefined;
    try {
      waitFor = readWait(config);
      kind = readKind(config);
      showWaiting(runtime, node);
    } catch (error) {
      const misconfiguration = reportMisconfiguration(node, error);
      showStatus(node, () => problemStatus(runtime.language, misconfiguration));
      waitFor = () => {
        throw new ProblemError(misconfiguration);
      };
    }
    runtime.steps.add(node, kind);

    onInput(node, (msg) => {
      const state = stateOf(msg);
      // Passing it on would skip the wait, or the approval.
      if (!state) return Promise.reject(new ProblemError(problem('flow', 'untracked')));
      return isEndOfCsv(msg) ? undefined : reach(runtime, node, waitFor, state, msg);
    });
  });
};
