// Evaluates every condition of every rule, without the index, and reports each result with the values behind it.
import type { Subject } from '../../document/fields/field';
import { XmlElement } from '../../document/formats/xml-tree';
import { textOf } from '../../document/values/text';
import { Censor } from '../../masking/censor';
import { isSecretField } from '../../masking/fields';
import type { ConditionVerdict, Found, RuleVerdict, Truth } from '../../model/config/rules';
import { excerpt } from '../../model/problems/problem';
import type { CompiledCondition, CompiledRule } from '../compile';
import type { FieldCache, FieldValues } from '../field-values';

const MAX_FOUND = 5;
const MAX_FOUND_LENGTH = 100;

/** Shows only the first keys of an object, since it may be huge or circular. */
function describeHit(hit: unknown): Found {
  if (hit === null || hit === undefined) return { type: 'null', value: 'null' };
  if (hit instanceof XmlElement) return { type: 'element', value: `<${excerpt(hit.local, MAX_FOUND_LENGTH)}>` };
  if (Array.isArray(hit) || hit instanceof Uint8Array) return { type: 'list', value: hit.length > 0 ? '[…]' : '[]' };
  const text = textOf(hit);
  if (text === undefined) {
    return { type: 'object', value: `{${excerpt(Object.keys(hit).slice(0, 20).join(', '), MAX_FOUND_LENGTH)}}` };
  }
  const isNumber = typeof hit === 'number' || typeof hit === 'bigint';
  const type = isNumber ? 'number' : typeof hit === 'boolean' ? 'boolean' : 'text';
  return { type, value: excerpt(text, MAX_FOUND_LENGTH) };
}

/** Three-valued logic: OR if `decisive` is true, and AND if it is false. */
function combine(results: Truth[], decisive: boolean): Truth {
  if (results.includes(decisive)) return decisive;
  return results.includes('unreadable') ? 'unreadable' : !decisive;
}

export function truthOfGroup(group: ConditionVerdict[]): Truth {
  return combine(
    group.map(({ result }) => result),
    false,
  );
}

export function explainRules(
  rules: CompiledRule[],
  fieldCache: FieldCache,
  subject: Subject,
  all: boolean,
): RuleVerdict[] {
  const foundIn = new Map<FieldValues, Found[]>();

  const evaluate = ({ condition, values, test, whyFalse }: CompiledCondition): ConditionVerdict => {
    const outcome = fieldCache.read(values, subject).problem ?? test(values);
    const shown = values.hits.length > 0 ? values.hits : values.located;
    const found = foundIn.get(values) ?? shown.slice(0, MAX_FOUND).map(describeHit);
    foundIn.set(values, found);
    if (typeof outcome !== 'boolean') {
      // A dispatch that stores nothing reports this problem as an error, which Node-RED logs.
      const cause = isSecretField(condition.field) ? new Censor().problem(outcome, true) : outcome;
      return { ...condition, result: 'unreadable', found, problem: cause };
    }
    const problem = outcome ? undefined : whyFalse?.(values);
    return { ...condition, result: outcome, found, ...(problem && { problem }) };
  };

  const verdicts = rules.map(({ rule: { id, name, to }, groups }): RuleVerdict => {
    const evaluated = groups.map((group) => group.map(evaluate));
    const result = combine(evaluated.map(truthOfGroup), true);
    const when = evaluated.filter((group) => group.length > 0);
    return { rule: id, ...(name && { name }), to, result, selected: false, when };
  });

  const deciding = new Map<string, RuleVerdict>();
  for (const verdict of verdicts) {
    const scope = all ? verdict.to : '';
    if (verdict.result !== false && !deciding.has(scope)) deciding.set(scope, verdict);
  }
  const winners = [...deciding.values()];
  if (winners.every(({ result }) => result === true)) for (const winner of winners) winner.selected = true;
  return verdicts;
}
