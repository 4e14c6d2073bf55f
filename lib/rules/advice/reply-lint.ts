// Finds the problems in reply rules: those of any rule list, and those of statuses and outcomes.
import { adviseOnField, type Advice } from '../../document/fields/field-advice';
import { textOf } from '../../document/values/text';
import { isBlank } from '../../model/config/node-settings';
import { REPLY_OUTCOMES, type Condition, type Finding, type ReplyRule } from '../../model/config/rules';
import { isJsonObject } from '../../model/objects';
import { excerpt, problem, type Problem, type ProblemCode } from '../../model/problems/problem';
import { isSuccess } from '../../model/work/attempts';
import {
  holdsForBare,
  isOnStatus,
  namesError,
  namesStatus,
  namesValue,
  statusesIn,
  tellsRefusalApart,
  withStatusesSpelledOut,
} from '../reply-conditions';
import { lintRules } from './lint';

type Found = Omit<Finding, 'rule'>;

/** These say nothing about the record. */
const NO_VERDICT = [401, 408, 429, 500, 502, 503, 504];
const NAMED_LIKE_STATUS = /^(?:msg:|header:)?(?:http[ _-]?)?status(?:[ _-]?code)?$/i;

const advice = (level: Advice['level'], code: ProblemCode, params?: Problem['params']): Advice => ({
  level,
  problem: problem('routing', code, params),
});

function statusAdvice(condition: Condition): Advice | undefined {
  const { field, op, value } = condition;
  const statuses = statusesIn(value);
  if (!isOnStatus(condition))
    return statuses && NAMED_LIKE_STATUS.test(field) ? advice('warning', 'field-like-status', { field }) : undefined;
  const text = excerpt([value].flat().map(textOf).join(', '), 60);
  const isPart = ['contains', 'startsWith', 'endsWith'].includes(op);
  const isWrong = isPart ? !/^(?:\d{1,3}|[A-Z_]+)$/.test(text) : ['eq', 'neq', 'in'].includes(op) && !statuses;
  if (!isWrong) return undefined;
  return text ? advice('error', 'not-a-status', { value: text }) : advice('error', 'value-missing');
}

/** As `< 500` does. */
function takesAnyRefusal(group: Condition[]): boolean {
  const telling = group.filter((each) => isOnStatus(each) || namesValue(each));
  return !namesStatus(group) && !namesError(group) && tellsRefusalApart(group) && holdsForBare(400, telling);
}

function outcomeAdvice({ when, outcome }: ReplyRule, index: number): Advice | undefined {
  if (!REPLY_OUTCOMES.includes(outcome)) return advice('error', 'outcome-missing');
  if (when.flat().length === 0) {
    if (isSuccess({ outcome })) return advice('warning', 'success-without-condition');
    return index === 0 ? advice('warning', 'rule-without-condition') : undefined;
  }
  if (!isSuccess({ outcome })) return undefined;
  const naming = when.filter(namesStatus);
  const taken = NO_VERDICT.filter((status) => naming.some((group) => holdsForBare(status, group)));
  if (taken.length > 0) return advice('warning', 'failure-made-success', { status: taken.join(', ') });
  return when.some(takesAnyRefusal) ? advice('warning', 'refusal-made-success') : undefined;
}

function ownFindings(rule: ReplyRule, index: number): Found[] {
  const inConditions = rule.when.flatMap((conditions, group) =>
    conditions.flatMap((each, condition) => {
      const found = statusAdvice(each);
      return found ? { ...found, group, condition } : [];
    }),
  );
  const reason = isBlank(rule.reason) ? '' : String(rule.reason).trim();
  const isText = /^\p{L}+(?: [\p{L}\p{N}]+)+$/u.test(reason);
  const inReason = isText ? advice('warning', 'reason-is-text') : reason ? adviseOnField(reason, 'reply') : undefined;
  return [...inConditions, ...[outcomeAdvice(rule, index), inReason].filter((found) => found !== undefined)];
}

const isWellFormed = (rule: unknown): rule is ReplyRule =>
  isJsonObject(rule) &&
  Array.isArray(rule.when) &&
  rule.when.every((group) => Array.isArray(group) && group.every(isJsonObject));

/** A finding's `rule` is the rule's place in the list, from 1. */
export function lintReplyRules(saved: unknown): Finding[] {
  if (!Array.isArray(saved) || !saved.every(isWellFormed))
    return [{ rule: '', ...advice('error', 'reply-rules-malformed') }];
  const rules = saved.map((rule) => ({ ...rule, when: withStatusesSpelledOut(rule.when) }));
  const own = rules.flatMap((rule, index) =>
    ownFindings(rule, index).map((found) => ({ ...found, rule: `${index + 1}` })),
  );
  const listed = rules.map(({ when }, index) => ({ id: `${index + 1}`, to: `${index + 1}`, when }));
  const common = lintRules(listed, { reads: 'reply' }).flatMap((found): Finding[] => {
    const { rule, group = -1, condition = -1 } = found;
    if (own.some((each) => each.rule === rule && each.group === group && each.condition === condition)) return [];
    const subject = rules[Number(rule) - 1]?.when[group]?.[condition];
    const isCertain = found.problem.code === 'contradiction-unless-list' && subject && isOnStatus(subject);
    return [isCertain ? { ...found, ...advice('error', 'one-status-only') } : found];
  });
  return [...own, ...common];
}
