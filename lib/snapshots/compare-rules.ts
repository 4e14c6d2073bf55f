// How one list of rules differs from another.
import type { Rule } from '../model/config/rules';
import { canonical } from '../model/config/snapshots';
import type { ProblemCode } from '../model/problems/problem';
import type { ConfigurationWords } from './words';

/** The longest increasing subsequence. Its rules count as unmoved, so that the fewest moves are reported. */
function longestRise(places: number[]): Set<number> {
  const ends: number[] = [];
  const before = new Map<number, number | undefined>();
  for (const place of places) {
    const length = ends.findLastIndex((end) => end < place) + 1;
    before.set(place, ends[length - 1]);
    ends[length] = place;
  }
  const rise = new Set<number>();
  for (let place = ends.at(-1); place !== undefined; place = before.get(place)) rise.add(place);
  return rise;
}

function moves(old: Rule[], rules: Rule[], words: ConfigurationWords): string[] {
  const places = new Map(old.map(({ id }, place) => [id, place]));
  const kept = rules.flatMap((rule) => (places.has(rule.id) ? { rule, place: places.get(rule.id) ?? 0 } : []));
  const stayed = longestRise(kept.map(({ place }) => place));
  return kept.flatMap(({ rule, place }, index) => {
    if (stayed.has(place)) return [];
    const below = kept.find((other, at) => at > index && stayed.has(other.place));
    const rose = below !== undefined && below.place < place;
    const other = rose ? below : kept.findLast((each, at) => at < index && stayed.has(each.place));
    const params = { rule: words.rule(rule, rules), other: words.rule(other?.rule ?? rule, rules) };
    return words.say(rose ? 'rule-moved-above' : 'rule-moved-below', params);
  });
}

/** The values that were added to and removed from lists, if nothing else in the conditions differs. */
function listEdits(old: Rule, now: Rule, rule: string, words: ConfigurationWords): string[] {
  const frameOf = ({ when }: Rule): string =>
    canonical(when.map((group) => group.map((each) => (Array.isArray(each.value) ? { ...each, value: [] } : each))));
  if (frameOf(old) !== frameOf(now)) return [];
  const earlier = old.when.flat();
  return now.when.flat().flatMap(({ field, value }, index) => {
    const say = (code: ProblemCode, list: unknown, other: unknown): string[] => {
      const known = new Set([other].flat().map(canonical));
      const values = [list].flat().filter((item) => !known.has(canonical(item)));
      return values.length > 0 ? [words.say(code, { rule, field, values: words.value(values) })] : [];
    };
    const was = earlier[index]?.value;
    return [...say('rule-values-added', value, was), ...say('rule-values-removed', was, value)];
  });
}

function edits(old: Rule, now: Rule, rule: string, words: ConfigurationWords): string[] {
  const differs = (part: keyof Rule): boolean => canonical(old[part]) !== canonical(now[part]);
  const say = (code: ProblemCode, of: (each: Rule) => string): string => {
    const [from, to] = [of(old), of(now)];
    // Long values are cut short, and may differ only beyond the cut.
    return words.say(from === to ? 'rule-changed' : code, { rule, from, to });
  };
  const listed = listEdits(old, now, rule, words);
  return [
    differs('name') && say('rule-renamed', ({ name }) => words.setting(name ?? '')),
    ...listed,
    differs('when') && listed.length === 0 && say('rule-when-changed', (each) => words.when(each)),
    differs('to') && say('rule-output-changed', ({ to }) => to),
    differs('transforms') && say('rule-transforms-changed', (each) => words.transforms(each)),
  ].filter((text) => text !== false);
}

export function compareRules(old: Rule[], rules: Rule[], words: ConfigurationWords): string[] {
  const earlier = new Map(old.map((rule) => [rule.id, rule]));
  const ids = new Set(rules.map(({ id }) => id));
  const changed = rules.flatMap((rule, index) => {
    const name = words.rule(rule, rules);
    const was = earlier.get(rule.id);
    if (was) return edits(was, rule, name, words);
    const params = { rule: name, position: index + 1, when: words.when(rule), output: rule.to };
    const transforms = rule.transforms && words.say('rule-transforms', { rule: name, to: words.transforms(rule) });
    return [words.say('rule-added', params), ...(transforms ? [transforms] : [])];
  });
  const removed = old.filter(({ id }) => !ids.has(id));
  return [
    ...changed,
    ...moves(old, rules, words),
    ...removed.map((rule) =>
      words.say(rule.transforms?.length ? 'rule-removed-with-transforms' : 'rule-removed', {
        rule: words.rule(rule, old),
        transforms: words.transforms(rule),
      }),
    ),
  ];
}
