import '../flow/node-version';
import type { NodeStatus } from 'node-red';
import { readChoice } from '../../lib/engine/settings';
import { describe, excerpt, problem, type Problem } from '../../lib/model/problem';
import type { Outcome, Result } from '../../lib/model/work';
import { storable } from '../../lib/store/tables';
import { reportMistake } from '../flow/deploy-route';
import { onInput, registerType, type FlowNode, type Message, type Red } from '../flow/node-red';
import { failureIn, nameOf, retryAfterOf } from '../flow/reply';
import { runtimeOf } from '../flow/runtime';
import { faultStatus, showStatus, statusText } from '../flow/status';
import { arrive, pieceOn, type Piece } from '../flow/tracking/piece';

const OUTCOMES = ['auto', 'completed', 'skipped', 'retry', 'clarify', 'failed'] as const;
type Choice = (typeof OUTCOMES)[number];

const COLOURS: Record<Outcome, NodeStatus['fill']> = {
  completed: 'green',
  skipped: 'grey',
  retry: 'blue',
  unknown: 'blue',
  clarify: 'yellow',
  failed: 'red',
};

const textOf = (given: unknown): string | undefined =>
  typeof given === 'string' && given.trim() ? storable(excerpt(given.trim(), 500)) : undefined;

function resultOf(node: FlowNode, outcome: Choice, reason: string | undefined, piece: Piece, msg: Message): Result {
  if (outcome === 'completed') return { outcome };
  if (outcome === 'skipped') return { outcome, reason: reason ?? 'condition' };
  const failure = msg.error ? failureIn(msg) : (piece.failure ?? failureIn(msg));
  if (outcome === 'auto') return failure ?? { outcome: 'completed' };
  const own =
    reason === undefined ? undefined : problem('flow', 'flow-says', { reason }, failure?.problem && [failure.problem]);
  const cause = own ?? failure?.problem ?? problem('flow', `flow-chose-${outcome}`);
  const result: Result = { node: nameOf(node), ...failure, outcome, problem: cause };
  if (outcome === 'retry') result.retryAfter ??= retryAfterOf(msg);
  if (outcome === 'failed') result.reason = reason ?? cause.code;
  return result;
}

export = function (RED: Red): void {
  const { language } = runtimeOf(RED);

  registerType(RED, 'dispatch-result', (node, config) => {
    let outcome: Choice = 'clarify';
    let mistake: Problem | undefined;
    try {
      outcome = readChoice('outcome', config.outcome, OUTCOMES);
    } catch (error) {
      mistake = reportMistake(node, error);
    }

    let last: Outcome | 'untracked' | undefined;
    const refresh = showStatus(node, () => {
      if (mistake) return faultStatus(language, mistake);
      if (!last) return {};
      const fill = last === 'untracked' ? 'red' : COLOURS[last];
      return { fill, shape: last === 'untracked' ? 'ring' : 'dot', text: statusText(language, `last-${last}`) };
    });

    onInput(node, (msg) => {
      const piece = pieceOn(msg);
      if (piece?.job.kind === 'attempt') {
        const reason = textOf(config.reason) ?? textOf(msg.reason);
        const result: Result = mistake
          ? { outcome: 'clarify', problem: mistake }
          : resultOf(node, outcome, reason, piece, msg);
        last = result.outcome;
        arrive(piece, result, msg.payload);
      } else if (piece?.job.kind === 'page') {
        piece.job.work.end(piece.failure ?? { outcome: 'failed', problem: problem('flow', 'source-ended-at-result') });
      } else {
        if (last !== 'untracked') node.warn(describe(problem('flow', 'untracked'), language));
        last = 'untracked';
      }
      refresh();
    });
  });
};
