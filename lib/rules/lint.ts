// Mistakes in a rule list that show without any message.
import { compileField, type Field } from '../document/field';
import { textOf } from '../document/text';
import { isCredential } from '../model/secrets';
import { problem, type Problem } from '../model/problem';
import type { Condition, Finding } from '../model/rules';
import { compileList, labelOf, type CompiledRule } from './compile';
import { claimOf, excludes, implies, type Claim } from './implication';
import type { Reading } from './reading';

interface Group {
  owner: CompiledRule;
  claims: Claim[];
}

/** The groups of the rules so far. One with an exact equality is filed under its values, to keep long lists quick. */
class EarlierGroups {
  private readonly filed = new Map<Reading, Map<unknown, Group[]>>();
  private readonly unfiled: Group[] = [];

  add(group: Group): void {
    const load = ({ reading, keys }: Claim): number => this.under(reading, keys?.values().next().value).length;
    const exact = group.claims.filter(({ keys, ignoreCase }) => keys && !ignoreCase);
    const [rarest] = exact.sort((a, b) => load(a) - load(b));
    if (!rarest?.keys) return void this.unfiled.push(group);
    const byKey = this.filed.get(rarest.reading) ?? new Map<unknown, Group[]>();
    this.filed.set(rarest.reading, byKey);
    for (const key of rarest.keys) if (!byKey.get(key)?.push(group)) byKey.set(key, [group]);
  }

  /** A group that holds whenever the claims do. */
  covering(claims: Claim[], counts: (owner: CompiledRule) => boolean): Group | undefined {
    const covers = (group: Group): boolean =>
      counts(group.owner) && group.claims.every((b) => claims.some((a) => a.reading === b.reading && implies(a, b)));
    const likely = claims.flatMap(({ reading, keys }) => this.under(reading, keys?.values().next().value));
    return likely.find(covers) ?? this.unfiled.find(covers);
  }

  private under(reading: Reading, key: unknown): Group[] {
    return this.filed.get(reading)?.get(key) ?? [];
  }
}

function contradiction(claim: Claim, before: Claim[]): Problem | undefined {
  const { field } = claim.reading;
  const others = before.filter(({ reading }) => reading === claim.reading);
  const conflicts = (hasOneHit: boolean): boolean =>
    others.some((other) => excludes(other, claim, hasOneHit) || excludes(claim, other, hasOneHit));
  if (conflicts(false)) return problem('routing', 'contradiction', { field: field.text });
  // Only a message shows whether a plain field holds a list, or an element repeats, so this warning says "unless".
  const { syntax } = field;
  const looksSingle =
    syntax.form === 'search' ? syntax.levels.every((l) => !l.anyDepth && l.name !== '*') : field.access;
  return looksSingle && conflicts(true)
    ? problem('routing', 'contradiction-unless-list', { field: field.text })
    : undefined;
}

function fieldOddity({ syntax, text: field }: Field): Problem | undefined {
  if (syntax.form === 'header' && isCredential(syntax.name)) {
    return problem('routing', 'credential-header', { name: syntax.name });
  }
  return /^msg\.\w/.test(field) ? problem('routing', 'field-starts-with-msg', { field }) : undefined;
}

function valueOddity({ op, value }: Condition): Problem | undefined {
  const isPadded = (text: unknown): boolean => typeof text === 'string' && text !== text.trim();
  if (['eq', 'neq', 'in'].includes(op) && [value].flat().some(isPadded)) return problem('routing', 'value-padded');
  if (op === 'regex' && typeof value === 'string' && /^\/(?:\^.*\/[gim]*|.*\$\/[gim]*|.+\/g?i)$/.test(value)) {
    return problem('routing', 'pattern-in-slashes');
  }
  return undefined;
}

/** Errors first, then warnings about the rules that have no errors. With `all`, only its own output can hide a rule. */
export function lintRules(rules: unknown, { all = false }: { all?: boolean } = {}): Finding[] {
  const compilation = compileList(rules);
  const findings = compilation.errors.map(({ finding }) => finding);
  const earlier = new EarlierGroups();

  for (const owner of compilation.rules) {
    const warning = { rule: owner.rule.id, level: 'warning' } as const;
    const groups = owner.groups.map((group) => group.map(claimOf));
    groups.forEach((claims, group) =>
      claims.forEach((claim, condition) => {
        const oddities = [fieldOddity(claim.reading.field), valueOddity(claim.condition)];
        for (const found of [...oddities, contradiction(claim, claims.slice(0, condition))]) {
          if (found) findings.push({ ...warning, group, condition, problem: found });
        }
      }),
    );
    owner.rule.transforms?.forEach(({ source }, transform) => {
      const text = textOf(source)?.trim();
      const found = text && fieldOddity(compileField(text));
      if (found) findings.push({ ...warning, transform, problem: found });
    });
    const hiding = groups.map((claims) => earlier.covering(claims, ({ port }) => !all || port === owner.port));
    if (hiding.every((group) => group !== undefined)) {
      const rule = [...new Set(hiding.map((group) => labelOf(group.owner.rule)))].join('", "');
      findings.push({ ...warning, problem: problem('routing', 'hidden-rule', { rule }) });
    }
    for (const claims of groups) earlier.add({ owner, claims });
  }
  return findings;
}
