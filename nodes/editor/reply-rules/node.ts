// A call, step or result node, as far as its reply rules go.
import type { ReplyRule } from '../../../lib/model/config/rules';
import { isJsonObject } from '../../../lib/model/objects';
import { groupsOf } from '../controls/conditions-editor';
import type { CanvasNode } from '../red';
import { textsOf } from '../texts';

export interface RuledNode extends CanvasNode {
  replyRules?: unknown;
}

export const text = textsOf('dispatch-result');

/** A copy of the node's reply rules, with whatever a flow written by hand has left out filled in. */
export function replyRulesOf({ replyRules }: RuledNode): ReplyRule[] {
  const saved = Array.isArray(replyRules)
    ? (structuredClone(replyRules).filter(isJsonObject) as unknown as ReplyRule[])
    : [];
  return saved.map((rule) => ({ ...rule, when: groupsOf(rule.when) }));
}
