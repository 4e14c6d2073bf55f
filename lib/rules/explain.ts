// Evaluates every condition of every rule, without the index, and says what it found.
import type { Subject } from '../document/field';
import { textOf } from '../document/text';
import { XmlElement } from '../document/xml-tree';
import { excerpt } from '../model/problem';
import type { ConditionVerdict, Found, RuleVerdict, Truth } from '../model/rules';
import type { CompiledCondition, CompiledRule } from './compile';
import type { Reading, Readings } from './reading';

const MAX_FOUND = 5;
const MAX_FOUND_LENGTH = 100;

/** Shows an object by its first names only, since it may be huge or circular. */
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

export function explainRules(rules: CompiledRule[], readings: Readings, subject: Subject, all: boolean): RuleVerdict[] {
  const foundIn = new Map<Reading, Found[]>();

  const judge = ({ condition, reading, test, misfit }: CompiledCondition): ConditionVerdict => {
    const outcome = readings.read(reading, subject).problem ?? test(reading);
    const shown = reading.hits.length > 0 ? reading.hits : reading.located;
    const found = foundIn.get(reading) ?? shown.slice(0, MAX_FOUND).map(describeHit);
    foundIn.set(reading, found);
    if (typeof outcome !== 'boolean') return { ...condition, result: 'unreadable', found, problem: outcome };
    const problem = outcome ? undefined : misfit?.(reading);
    return { ...condition, result: outcome, found, ...(problem && { problem }) };
  };

  const verdicts = rules.map(({ rule: { id, name, to }, groups }): RuleVerdict => {
    const judged = groups.map((group) => group.map(judge));
    const result = combine(judged.map(truthOfGroup), true);
    const when = judged.filter((group) => group.length > 0);
    return { rule: id, ...(name && { name }), to, result, selected: false, when };
  });

  const deciding = new Map<string, RuleVerdict>();
  for (const verdict of verdicts) {
    const contest = all ? verdict.to : '';
    if (verdict.result !== false && !deciding.has(contest)) deciding.set(contest, verdict);
  }
  const winners = [...deciding.values()];
  if (winners.every(({ result }) => result === true)) for (const winner of winners) winner.selected = true;
  return verdicts;
}
