// A result node's reply rules: conditions on the target's reply that choose the outcome.
import { readDocument, type Document } from '../../lib/document/document';
import { hitsOf, type Field, type Subject } from '../../lib/document/field';
import { parseField } from '../../lib/document/field-syntax';
import { optionalField } from '../../lib/intake/intake';
import { isBlank, readChoice } from '../../lib/model/node-settings';
import { problem, ProblemError, type Problem } from '../../lib/model/problem';
import { REPLY_OUTCOMES, type ReplyRule } from '../../lib/model/rules';
import { compileRules, type RuleSet } from '../../lib/rules/rule-set';
import type { Message } from '../runtime/node-red';
import { replyText } from '../runtime/tracking/failures/reply';
import { checkReplyField } from './reply-field';

export interface ReplyMatch {
  /** The rule's place in the list, from 1. */
  rule: number;
  outcome: ReplyRule['outcome'];
  /** What the reply has at the rule's `reason` field. */
  reason: string | undefined;
}

/** `unreadable` means that the rules cannot tell whether the reply is a success. */
export type ReplyVerdict = { match?: ReplyMatch; unreadable?: Problem };

function readsIntoPayload(field: string): boolean {
  const syntax = parseField(field);
  return syntax.form === 'search' || (syntax.form === 'path' && syntax.steps.length > 0);
}

export class ReplyRules {
  private readonly conditions: RuleSet;
  private readonly effects: { outcome: ReplyRule['outcome']; reason: Field | undefined }[];
  private readonly readsPayload: boolean;

  /** Throws if the rules are invalid. */
  constructor(saved: unknown) {
    const list = isBlank(saved) ? [] : saved;
    if (!Array.isArray(list) || list.some((rule: Partial<ReplyRule> | null) => isBlank(rule?.outcome) || !rule?.when)) {
      throw new ProblemError(problem('flow', 'reply-rules-malformed'));
    }
    const rules = list as ReplyRule[];
    this.conditions = compileRules(rules.map(({ when }, index) => ({ id: `${index + 1}`, to: `${index + 1}`, when })));
    const fields = rules.flatMap(({ when, reason }) => [...when.flat().map(({ field }) => field), reason]);
    const ambiguous = fields.map(checkReplyField).find(Boolean);
    if (ambiguous) throw new ProblemError(ambiguous);
    this.effects = rules.map(({ outcome, reason }) => ({
      outcome: readChoice('outcome', outcome, REPLY_OUTCOMES),
      reason: optionalField(reason),
    }));
    this.readsPayload = this.conditions.rules.some(({ when }) =>
      when.flat().some(({ field }) => readsIntoPayload(field)),
    );
  }

  judge(msg: Message): ReplyVerdict {
    if (this.effects.length === 0) return {};
    let document: Document = { kind: 'other', value: msg.payload };
    let broken: Problem | undefined;
    try {
      document = readDocument(msg.payload);
    } catch (error) {
      // A rule on the status alone still applies.
      if (this.readsPayload) broken = ProblemError.from(error).problem;
    }
    const headers = Object.entries(msg.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    const subject: Subject = { document, headers: Object.fromEntries(headers), msg };
    const { selected, problem: unreadable = broken } = this.conditions.match(subject);
    const index = selected[0]?.port ?? -1;
    const effect = this.effects[index];
    if (!effect) return { unreadable };
    const texts = effect.reason ? hitsOf(effect.reason.locate(subject)).filter((hit) => hit !== null) : [];
    return {
      match: { rule: index + 1, outcome: effect.outcome, reason: texts.map(replyText).join('; ') || undefined },
    };
  }
}
