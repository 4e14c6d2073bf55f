// A rule list, compiled once and asked about many messages.
import type { Subject } from '../document/field';
import { problem, ProblemError, type Problem } from '../model/problem';
import { outputsOf, type NearMiss, type Rule, type RuleVerdict } from '../model/rules';
import { compileList, labelOf, type CompiledRule } from './compile';
import { explainRules, truthOfGroup } from './explain';
import { Matcher, NO_RANK } from './matcher';
import { findNearMiss } from './near-miss';
import type { Readings } from './reading';

export type { CompiledRule } from './compile';

export interface Match {
  /** In rule order. Empty if no rule matches, or if there is a problem. */
  readonly selected: readonly CompiledRule[];
  /** An unreadable value decides a rule. */
  readonly problem?: Problem;
}

const NO_MATCH: Match = { selected: [] };

export class RuleSet {
  readonly rules: Rule[];
  readonly outputs: string[];
  private readonly matcher: Matcher;
  /** The answer for each rule that wins alone, made ahead. */
  private readonly wins: Match[];

  constructor(
    readonly compiled: CompiledRule[],
    private readonly readings: Readings,
  ) {
    this.rules = compiled.map(({ rule }) => rule);
    this.outputs = outputsOf(this.rules);
    this.matcher = new Matcher(compiled, readings);
    this.wins = compiled.map((rule) => ({ selected: [rule] }));
  }

  /** The first matching rule or, with `all`, the first of each output. */
  match(subject: Subject, all = false): Match {
    try {
      if (all) return this.matchAll(subject);
      const rank = this.matcher.first(subject);
      if (rank === NO_RANK) return NO_MATCH;
      return rank & 1 ? this.unreadable(rank, subject) : (this.wins[rank >> 1] as Match);
    } finally {
      this.readings.release();
    }
  }

  explain(subject: Subject, all = false): RuleVerdict[] {
    try {
      return explainRules(this.compiled, this.readings, subject, all);
    } finally {
      this.readings.release();
    }
  }

  nearMiss(subject: Subject): NearMiss | undefined {
    return findNearMiss(this.explain(subject));
  }

  private matchAll(subject: Subject): Match {
    const ranks = this.matcher.all(subject);
    const unreadable = ranks.find((rank) => rank & 1);
    if (unreadable !== undefined) return this.unreadable(unreadable, subject);
    return { selected: ranks.map((rank) => this.compiled[rank >> 1] as CompiledRule) };
  }

  private unreadable(rank: number, subject: Subject): Match {
    const compiled = this.compiled[rank >> 1] as CompiledRule;
    const cause = explainRules([compiled], this.readings, subject, false)
      .flatMap(({ when }) => when.filter((group) => truthOfGroup(group) === 'unreadable').flat())
      .find(({ result }) => result === 'unreadable');
    const params = { rule: labelOf(compiled.rule), field: cause?.field ?? '' };
    return { selected: [], problem: problem('data', 'unreadable-value', params, cause?.problem && [cause.problem]) };
  }
}

/** Throws for the first rule that has errors, with all of that rule's errors as causes. */
export function compileRules(rules: unknown): RuleSet {
  const { rules: compiled, readings, errors } = compileList(rules);
  const [first] = errors;
  if (!first) return new RuleSet(compiled, readings);
  const causes = errors.filter(({ finding }) => finding.rule === first.finding.rule).slice(0, 5);
  const because = causes.map(({ finding }) => finding.problem);
  throw new ProblemError(problem('routing', 'invalid-rule', { rule: first.label || '?' }, because));
}
