// Proposes a rule for messages that no rule matched.
import { compileField, hitsOf, type Field, type Subject } from '../../document/fields/field';
import { listFields } from '../../document/fields/outline';
import { isRounded } from '../../document/values/decimal';
import { textOf } from '../../document/values/text';
import type { Condition, Rule } from '../../model/config/rules';
import { unlessProblem } from '../../model/problems/problem';
import type { RuleSet } from '../rule-set';

const MAX_VALUES = 10;
const MAX_VALUE_LENGTH = 100;
const MAX_EXPLAINED = 20;
const NAMES_A_KIND = /(?:type|kind|event|topic|action|category|status)(?:_?(?:code|name))?\W*$/i;

/** Whether a value may be written into a rule. */
type Usable = (value: string) => boolean;

function firstText(field: Field, subject: Subject): string | undefined {
  return unlessProblem(() => {
    const texts = hitsOf(field.locate(subject)).map((hit) => (isRounded(hit) ? undefined : textOf(hit)));
    return texts.find((text) => text?.trim() && text.length <= MAX_VALUE_LENGTH);
  });
}

/** An equality that all the subjects satisfy, unless one lacks the field or they differ too much. */
function sharedCondition(text: string, subjects: Subject[], usable: Usable): Condition | undefined {
  const field = compileField(text);
  const values = new Set<string>();
  for (const subject of subjects) {
    const value = firstText(field, subject);
    if (value === undefined || !usable(value) || values.add(value).size > MAX_VALUES) return undefined;
  }
  const list = [...values];
  return list.length > 1 ? { field: text, op: 'in', value: list } : { field: text, op: 'eq', value: list[0] };
}

/** The fields that the rules test for equality: those of the near misses first, then the most used. */
function discriminatingFields(rules: RuleSet, subjects: Subject[]): string[] {
  const isEquality = ({ op }: Condition): boolean => op === 'eq' || op === 'in';
  const byUse = (conditions: Condition[]): string[] =>
    [...Map.groupBy(conditions.filter(isEquality), ({ field }) => field)]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([field]) => field);
  const missed = subjects.slice(0, MAX_EXPLAINED).flatMap((subject) => rules.nearMiss(subject)?.condition ?? []);
  return [...new Set([...byUse(missed), ...byUse(rules.rules.flatMap(({ when }) => when.flat()))])];
}

function conditionFor(rules: RuleSet, subjects: Subject[], first: Subject, usable: Usable): Condition | undefined {
  for (const field of discriminatingFields(rules, subjects)) {
    const condition = sharedCondition(field, subjects, usable);
    if (condition) return condition;
  }
  const { document } = first;
  const variety = ({ value }: Condition): number => [value].flat().length;
  const unlikeKind = ({ field }: Condition): number => Number(!NAMES_A_KIND.test(field));
  const levels = ({ field }: Condition): number => field.split(/[./[]/).length;
  const [best] = listFields(document)
    .flatMap(({ field, example }) => (example && sharedCondition(field, subjects, usable)) || [])
    // A field that differs in every message identifies the record, not its type.
    .filter((condition) => variety(condition) < Math.max(2, subjects.length) || !unlikeKind(condition))
    .sort((a, b) => unlikeKind(a) - unlikeKind(b) || variety(a) - variety(b) || levels(a) - levels(b));
  return best;
}

function unused(taken: string[], wanted: string): string {
  const names = new Set(taken);
  let name = wanted;
  for (let count = 2; names.has(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** A rule that matches every subject and has an output of its own. Undefined if they have nothing in common. */
export function proposeRule(rules: RuleSet, subjects: Subject[], usable: Usable = () => true): Rule | undefined {
  const condition = subjects[0] && conditionFor(rules, subjects, subjects[0], usable);
  if (!condition) return undefined;
  const values = [condition.value].flat().map((value) => textOf(value)?.trim() ?? '');
  const ids = rules.rules.map(({ id }) => id);
  return {
    id: unused(ids, `r${ids.length + 1}`),
    name: values.slice(0, 3).join(', ') + (values.length > 3 ? ', …' : ''),
    to: unused(rules.outputs, values[0] ?? ''),
    when: [[condition]],
  };
}
