import { payloadOf } from '../document/document';
import type { Subject } from '../document/fields/field';
import type { NearMiss, Rule, RuleVerdict } from '../model/config/rules';
import { ProblemError, type Problem } from '../model/problems/problem';
import { findNearMiss } from './advice/near-miss';
import type { RuleSet } from './rule-set';

export interface Lookup {
  /** The id and output of the first selected rule. */
  rule: string | null;
  to: string | null;
  /** The payload after that rule's transforms, and the message properties that they set. */
  payload: unknown;
  properties: Record<string, unknown>;
  selected: Rule[];
  verdicts: RuleVerdict[];
  /** Why the message would become a case. If a transform failed, the rule is still named. */
  problem?: Problem;
  nearMiss?: NearMiss;
}

/** A dry run: where a message would go, and why. A problem with the data is returned, not thrown. */
export function lookUp(rules: RuleSet, subject: Subject, all = false): Lookup {
  const { selected, problem } = rules.match(subject, all);
  const [first] = selected;
  const lookup: Lookup = {
    rule: first?.rule.id ?? null,
    to: first?.rule.to ?? null,
    payload: payloadOf(subject.document),
    properties: {},
    selected: selected.map(({ rule }) => rule),
    verdicts: rules.explain(subject, all),
  };
  if (problem) return { ...lookup, problem };
  if (!first) {
    const nearMiss = findNearMiss(lookup.verdicts);
    return nearMiss ? { ...lookup, nearMiss } : lookup;
  }
  try {
    // Every transform runs, as it would on live traffic, so that a failure in any of them shows.
    const [result] = selected.map(({ transform }) => transform?.(subject));
    return result ? { ...lookup, payload: payloadOf(result.document), properties: result.properties } : lookup;
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...lookup, problem: error.problem };
  }
}
