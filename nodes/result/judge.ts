// How a result node decides: by each record's own result, by its reply rules, or else by its outcome.
import { CHOICES, readChoice } from '../../lib/model/config/node-settings';
import type { NodeName, Outcome } from '../../lib/model/work/attempts';
import type { Config, Message } from '../runtime/node-red';
import { EachResult } from '../runtime/replies/each-result';
import {
  conclude,
  judgeByOutcome,
  judgeByRules,
  judgeEarlierReplies,
  reasonText,
  verdictOn,
  withLastReply,
} from '../runtime/replies/judge';
import { ReplyRules } from '../runtime/replies/reply-rules';
import type { MessageState } from '../runtime/tracking/message-state';

export interface ResultSettings {
  outcome: (typeof CHOICES.outcome)[number];
  reason: string | undefined;
  rules: ReplyRules;
  eachResult: EachResult | undefined;
}

/** Throws if the settings are invalid. */
export function readSettings(config: Config): ResultSettings {
  const rules = new ReplyRules(config.replyRules);
  return {
    outcome: readChoice('outcome', config.outcome, CHOICES.outcome),
    reason: reasonText(config.reason),
    rules,
    eachResult: EachResult.read(config, rules),
  };
}

/** Tells each of the message's traces of its end, and returns the outcome for the node's status. */
export function judge(node: NodeName, settings: ResultSettings, state: MessageState, given: Message): Outcome {
  const { outcome, reason = reasonText(given.reason), rules, eachResult } = settings;
  const msg = withLastReply(state, given);
  if (eachResult?.appliesTo(state, msg)) {
    const { result } = judgeByOutcome(node, outcome, { ...state, failures: [] }, {}, reason);
    return eachResult.judge(node, state, msg, result);
  }
  if (!eachResult) judgeEarlierReplies(node, rules, state, msg);
  const verdict = verdictOn(rules, msg);
  // Such a rule is about an item, and the whole call has failed.
  const isMisplaced = eachResult && verdict.match && rules.readsPayload(verdict.match.rule);
  const ruled = isMisplaced ? undefined : judgeByRules(node, verdict, state, msg, reason);
  return conclude(ruled ?? judgeByOutcome(node, outcome, state, given, reason), state, given);
}
