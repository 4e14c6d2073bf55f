// A result node as the editor holds it.
import { isJsonObject } from '../../../lib/model/objects';
import type { ReplyRule } from '../../../lib/model/rules';
import { groupsOf } from '../../editor/conditions-editor';
import type { CanvasNode } from '../../editor/red';
import { textsOf } from '../../editor/texts';

export interface ResultNode extends CanvasNode {
  outcome?: string;
  replyRules?: unknown;
}

export const text = textsOf('dispatch-result');

/** A copy of the node's reply rules, with whatever a flow written by hand has left out filled in. */
export function replyRulesOf({ replyRules }: ResultNode): ReplyRule[] {
  const saved = Array.isArray(replyRules)
    ? (structuredClone(replyRules).filter(isJsonObject) as unknown as ReplyRule[])
    : [];
  return saved.map((rule) => ({ ...rule, when: groupsOf(rule.when) }));
}
