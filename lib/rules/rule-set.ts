// A rule list, compiled once and matched against many messages.
import type { Subject } from '../document/fields/field';
import { outputsOf, type NearMiss, type Rule, type RuleVerdict } from '../model/config/rules';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import { explainRules, truthOfGroup } from './advice/explain';
import { findNearMiss } from './advice/near-miss';
import { compileList, ruleLabelOf, type CompiledRule } from './compile';
import type { FieldCache } from './field-values';
import { Matcher, NO_RANK } from './matcher';

export type { CompiledRule } from './compile';

export interface Match {
  /** In rule order. Empty if no rule matches, or if there is a problem. */
  readonly selected: readonly CompiledRule[];
  /** Set if the result depends on an unreadable value. */
  readonly problem?: Problem;
}

const NO_MATCH: Match = { selected: [] };

export class RuleSet {
  readonly rules: Rule[];
  readonly outputs: string[];
  private readonly matcher: Matcher;
  /** The result for each rule as the only match, allocated in advance. */
  private readonly singleMatches: Match[];

  constructor(
    readonly compiled: CompiledRule[],
    private readonly fieldCache: FieldCache,
  ) {
    this.rules = compiled.map(({ rule }) => rule);
    this.outputs = outputsOf(this.rules);
    this.matcher = new Matcher(compiled, fieldCache);
    this.singleMatches = compiled.map((rule) => ({ selected: [rule] }));
  }

  /** The first matching rule or, with `all`, the first of each output. */
  match(subject: Subject, all = false): Match {
    try {
      if (all) return this.matchAll(subject);
      const rank = this.matcher.first(subject);
      if (rank === NO_RANK) return NO_MATCH;
      return rank & 1 ? this.unreadable(rank, subject) : (this.singleMatches[rank >> 1] as Match);
    } finally {
      this.fieldCache.release();
    }
  }

  explain(subject: Subject, all = false): RuleVerdict[] {
    try {
      return explainRules(this.compiled, this.fieldCache, subject, all);
    } finally {
      this.fieldCache.release();
    }
  }

  /** A rule without a name is named by its position. */
  nearMiss(subject: Subject): NearMiss | undefined {
    const found = findNearMiss(this.explain(subject));
    return found && { ...found, name: found.name ?? String(this.rules.findIndex(({ id }) => id === found.rule) + 1) };
  }

  private matchAll(subject: Subject): Match {
    const ranks = this.matcher.all(subject);
    const unreadable = ranks.find((rank) => rank & 1);
    if (unreadable !== undefined) return this.unreadable(unreadable, subject);
    return { selected: ranks.map((rank) => this.compiled[rank >> 1] as CompiledRule) };
  }

  private unreadable(rank: number, subject: Subject): Match {
    const compiled = this.compiled[rank >> 1] as CompiledRule;
    const cause = explainRules([compiled], this.fieldCache, subject, false)
      .flatMap(({ when }) => when.filter((group) => truthOfGroup(group) === 'unreadable').flat())
      .find(({ result }) => result === 'unreadable');
    const params = { rule: ruleLabelOf(compiled), field: cause?.field ?? '' };
    return { selected: [], problem: problem('data', 'unreadable-value', params, cause?.problem && [cause.problem]) };
  }
}

/** Throws for the first rule that has errors, with all of that rule's errors as causes. */
export function compileRules(rules: unknown): RuleSet {
  const { rules: compiled, fieldCache, errors } = compileList(rules);
  const [first] = errors;
  if (!first) return new RuleSet(compiled, fieldCache);
  const causes = errors.filter(({ finding }) => finding.rule === first.finding.rule).slice(0, 5);
  const because = causes.map(({ finding }) => finding.problem);
  throw new ProblemError(problem('routing', 'invalid-rule', { rule: first.label || '?' }, because));
}
