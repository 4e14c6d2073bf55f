// What is wrong with reply rules: what the browser sees at once, and what only the server can find, such as a bad pattern.
import { isBlank } from '../../../lib/model/config/node-settings';
import { REPLY_OUTCOMES, type ReplyRule } from '../../../lib/model/config/rules';
import { describe } from '../../../lib/model/problems/problem';
import { checkReplyField } from '../../runtime/replies/reply-field';
import { callApi } from '../api';
import { RED } from '../red';
import { language } from '../texts';
import { refreshMarkers } from '../validation/markers';
import { fieldProblem, isFromEnvironment, isGiven } from '../validation/validators';
import { replyRulesOf, text, type RuledNode } from './node';

/** For each rule, its problems in words. */
type Problems = string[][];

export function replyFieldProblem(field: unknown): string | undefined {
  const ambiguous = checkReplyField(field);
  return ambiguous ? describe(ambiguous, language()) : fieldProblem(field);
}

function evidentProblems({ when, outcome, reason }: ReplyRule): string[] {
  return [
    ...when.flat().map(({ field }) => (isBlank(field) ? text('replyRules.noField') : replyFieldProblem(field))),
    REPLY_OUTCOMES.includes(outcome) || isFromEnvironment(outcome) ? undefined : text('replyRules.badOutcome'),
    replyFieldProblem(reason),
  ].filter((message) => message !== undefined);
}

/** Never rejects: the rules are not to blame for a server that is away. */
export async function findProblems({ id, z, g }: RuledNode, rules: ReplyRule[]): Promise<Problems> {
  const evident = rules.map(evidentProblems);
  if (rules.length === 0 || evident.flat().length > 0 || !RED.user.hasPermission('flows.write')) return evident;
  const asRules = rules.map(({ when }, index) => ({ id: String(index), to: String(index), when }));
  const checked = await callApi('rules/check', { rules: asRules, node: id, flow: z, group: g }).catch(() => undefined);
  const errors = checked?.unset.length === 0 ? checked.findings.filter(({ level }) => level === 'error') : [];
  return asRules.map((rule) => errors.filter((error) => error.rule === rule.id).map(({ message }) => message));
}

const checks = new Map<string, { subject: string; problems: Problems }>();

export function validateReplyRules(node: RuledNode): string[] {
  if (isGiven(node.replyRules) && !Array.isArray(node.replyRules)) return [text('replyRules.notList')];
  const rules = replyRulesOf(node);
  if (rules.length === 0) return [];
  const subject = JSON.stringify(rules);
  let check = checks.get(node.id);
  if (check?.subject !== subject) {
    const started = (check = { subject, problems: rules.map(evidentProblems) });
    checks.set(node.id, started);
    void findProblems(node, rules).then((problems) => {
      started.problems = problems;
      const current = RED.nodes.node(node.id);
      if (current) refreshMarkers([current]);
    });
  }
  return check.problems.flatMap((messages, index) =>
    messages.map((message) => `${text('replyRules.name', { position: index + 1 })}: ${message}`),
  );
}
