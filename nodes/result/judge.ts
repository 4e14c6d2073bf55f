// What a message that reaches a result node means for its attempts.
import { storable } from '../../lib/model/ids';
import { excerpt, problem, type Problem } from '../../lib/model/problem';
import type { ReplyRule } from '../../lib/model/rules';
import type { NodeName, Outcome, Result } from '../../lib/model/work';
import type { Message } from '../runtime/node-red';
import { quote, replyText, retryAfterOf } from '../runtime/tracking/failures/reply';
import { failureShownBy, nameOf } from '../runtime/tracking/failures/table';
import { sourceOfMessage } from '../runtime/tracking/flow-secrets';
import type { MessageState } from '../runtime/tracking/message-state';
import { isSuccess } from '../runtime/tracking/trace';
import type { ReplyMatch, ReplyRules } from './reply-rules';

export interface ResultSettings {
  outcome: 'auto' | ReplyRule['outcome'];
  reason: unknown;
  replyRules: ReplyRules;
}

const reasonText = (given: unknown): string | undefined =>
  typeof given === 'string' && given.trim() ? storable(excerpt(given.trim(), 500)) : undefined;

function chosenResult(
  outcome: ReplyRule['outcome'],
  reason: string | undefined,
  rest: Partial<Result>,
  msg: Message,
  by: NodeName,
): Result {
  if (outcome === 'completed') return { outcome };
  if (outcome === 'skipped') return { outcome, reason: reason ?? 'condition', skippedBy: by };
  const cause = rest.problem ?? problem('flow', `flow-chose-${outcome}`);
  const result: Result = { ...rest, outcome, problem: cause };
  if (outcome === 'retry') result.retryAfter ??= retryAfterOf(msg);
  if (outcome === 'failed') result.reason = reason ?? cause.code;
  return result;
}

/** The cause of a matching rule: the failure that the reply shows anyway, or else the rule and the reply's own words. */
function ruleCause({ rule, reason }: ReplyMatch, failure: Result | undefined, msg: Message): Partial<Result> {
  if (failure && reason === undefined) return failure;
  const text = replyText(msg.payload);
  const cause = problem('target', 'reply-rule', { rule }, quote(reason ?? text));
  const status = Number(msg.statusCode);
  return { ...(Number.isInteger(status) && { reply: { status, text } }), ...failure, problem: cause };
}

/** Tells each of the message's traces of its end, and returns the outcome for the node's status. */
export function judge(node: NodeName, settings: ResultSettings, state: MessageState, msg: Message): Outcome {
  const { traces, failures } = state;
  const recent = failures.filter((carried) => carried.fromLastCall);
  const shown = failures.length > 0 ? undefined : failureShownBy(msg);
  const failure = ((recent[0] ?? failures[0])?.failure ?? shown)?.result;
  const reason = reasonText(settings.reason) ?? reasonText(msg.reason);
  const { match, unreadable } = settings.replyRules.judge(msg);

  let result: Result;
  let decided: typeof failures = [];
  if (match) {
    // A rule reads one reply, and so knows nothing of the calls before it.
    decided = recent;
    const cause = ruleCause(match, (recent[0]?.failure ?? shown)?.result, msg);
    result = chosenResult(
      match.outcome,
      reasonText(match.reason) ?? reason,
      { node: nameOf(node), ...cause },
      msg,
      nameOf(node),
    );
    if (!isSuccess(result)) state.lastCall?.markFailed();
  } else if (unreadable && !failure) {
    const cause: Problem = problem('target', 'reply-unreadable', undefined, [unreadable]);
    result = { outcome: 'clarify', problem: cause, node: nameOf(node) };
  } else if (settings.outcome === 'auto') {
    result = shown?.result ?? { outcome: 'completed' };
  } else {
    decided = failures;
    const own = reason && problem('flow', 'flow-says', { reason }, failure?.problem && [failure.problem]);
    result = chosenResult(
      settings.outcome,
      reason,
      { node: nameOf(node), ...failure, ...(own && { problem: own }) },
      msg,
      nameOf(node),
    );
  }

  const standing = failures.filter((carried) => !decided.includes(carried));
  // A reason may quote the message. After a call its payload is a reply, whose fields are no secrets of ours.
  const quoted =
    result.outcome === 'completed' ? undefined : sourceOfMessage(state.lastCall ? { ...msg, payload: undefined } : msg);
  for (const trace of traces) {
    if (quoted) trace.activity.noteSecrets(quoted);
    for (const carried of decided) {
      if (carried.caught) trace.overrule(carried.failure);
      else trace.handle(carried.failure);
    }
    const own = standing.filter((carried) => trace.owns(carried.failure));
    for (const carried of own) trace.confirm(carried.failure, msg.payload);
    if (own.length === 0 || match) trace.reach(result, msg.payload);
  }
  state.caller?.cancel();
  return standing[0]?.failure.result.outcome ?? result.outcome;
}
