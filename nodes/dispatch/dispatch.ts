import '../runtime/node-version';
import type { NodeStatus } from 'node-red';
import { readChoice, readNumber } from '../../lib/engine/settings';
import { ProblemError } from '../../lib/model/problem';
import { compileRules, type RuleSet } from '../../lib/rules/rule-set';
import { mountApi } from '../runtime/api';
import { DEFAULT_POLICY, deployRoute, reportMistake } from '../runtime/deploy/deploy-route';
import { onInput, registerType, type Config, type FlowNode, type Message, type Red } from '../runtime/node-red';
import { readAnswering, receive, type Answering } from '../runtime/ingress/receive';
import { runtimeOf, type Runtime } from '../runtime/runtime';
import { faultStatus, showStatus, statusText } from '../runtime/status';
import { executing } from './execute';
import { forward, withVerdict } from './forward';

const MODES = ['execute', 'forward', 'lookup'] as const;

function readRules(config: Config): { rules: RuleSet; all: boolean } {
  return {
    rules: compileRules(config.rules ?? []),
    all: readChoice('match', config.match, ['first', 'all']) === 'all',
  };
}

const countStatus = ({ language }: Runtime, name: string, count: number): NodeStatus => ({
  fill: 'green',
  shape: 'dot',
  text: statusText(language, count > 0 ? name : 'ready', { count }),
});

function deployLookup(runtime: Runtime, node: FlowNode, config: Config): void {
  let count = 0;
  try {
    const { rules, all } = readRules(config);
    const refresh = showStatus(node, () => countStatus(runtime, 'looked-up', count));
    onInput(node, (msg) => {
      node.send(withVerdict(rules, all, msg, runtime.maxMessageBytes));
      count += 1;
      refresh();
    });
  } catch (error) {
    const mistake = reportMistake(node, error);
    showStatus(node, () => faultStatus(runtime.language, mistake));
    onInput(node, () => Promise.reject(new ProblemError(mistake)));
  }
}

function deployStoring(runtime: Runtime, node: FlowNode, config: Config): void {
  const forwards = config.mode === 'forward';
  let answering: Answering = { silent: forwards };
  let forwarded = 0;
  let tryForward: ((msg: Message) => boolean) | undefined;
  if (!forwards) runtime.tracker.use(node);

  const refresh = deployRoute(
    runtime,
    node,
    'dispatch',
    (maxMessageBytes) => {
      readChoice('mode', config.mode, MODES);
      const { rules, all } = readRules(config);
      const execution = {
        rules,
        all,
        noMatch: readChoice('noMatch', config.noMatch, ['review', 'skip']),
        intake: forwards ? {} : config,
        timeout: readNumber('timeout', config.timeout, DEFAULT_POLICY.timeout / 1000, 0.001) * 1000,
      };
      if (forwards) tryForward = (msg) => forward(node, rules, all, msg, maxMessageBytes);
      else answering = readAnswering(config, rules.outputs.length);
      return executing(runtime, node, execution, maxMessageBytes);
    },
    forwards ? () => countStatus(runtime, 'forwarded', forwarded) : undefined,
  );

  onInput(node, (msg) => {
    if (!tryForward?.(msg)) return receive(runtime, node, msg, answering);
    forwarded += 1;
    return refresh();
  });
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);
  mountApi(RED);

  registerType(RED, 'dispatch', (node, config) => {
    if (config.mode === 'forward' || config.mode === 'lookup') {
      runtime.passingOn.add(node.id);
      node.on('close', () => runtime.passingOn.delete(node.id));
    }
    if (config.mode === 'lookup') deployLookup(runtime, node, config);
    else deployStoring(runtime, node, config);
  });
};
