// Judges stored messages under rules that are not deployed, with the code that judges live ones. Nothing is sent.
import { parseField } from '../document/field-syntax';
import { ProblemError } from '../model/problem';
import type { Rule } from '../model/rules';
import { isCredential } from '../model/secrets';
import type { StoredRecord } from '../model/work';
import { compileRules, type RuleSet } from '../rules/rule-set';
import { judgeForDispatch, type Routing } from '../intake/dispatch-planner';
import { Intake, subjectOf } from '../intake/intake';
import { readChoice } from '../engine/settings';

/** A dispatch, with values from the environment in their places. */
export interface Candidate {
  id: string;
  rules: unknown;
  settings: Record<string, unknown>;
  unwired: string[];
}

export interface Verdict {
  /** The rules that take the message. */
  rules: Rule[];
  /** Whether it would go on, and neither become a case nor be skipped. */
  passes: boolean;
}

export const outputsIn = ({ rules }: Verdict): string[] => [...new Set(rules.map(({ to }) => to))];

export class Trial {
  readonly rules: RuleSet;
  readonly all: boolean;
  private readonly intake: Intake;
  private readonly routing: Routing;

  /** Throws for a mistake in the rules or settings. */
  constructor({ id, rules, settings, unwired }: Candidate) {
    this.rules = compileRules(rules);
    this.all = readChoice('match', settings.match, ['first', 'all']) === 'all';
    // A stored record has been within the size limit.
    this.intake = new Intake(id, settings.mode === 'forward' ? {} : settings, Infinity);
    const wired = this.rules.outputs.map((output) => !unwired.includes(output));
    this.routing = {
      id,
      rules: this.rules,
      all: this.all,
      // To skip spares the search for a near miss.
      noMatch: 'skip',
      port: (index) => ({ targets: [], others: wired[index] ?? false }),
    };
  }

  /** The fields of the rules that read a header which is never stored. */
  get unstored(): string[] {
    const fields = new Set(this.rules.rules.flatMap(({ when }) => when.flat().map(({ field }) => field)));
    return [...fields].filter((field) => {
      const syntax = parseField(field);
      return syntax.form === 'header' && isCredential(syntax.name);
    });
  }

  judge(record: StoredRecord): Verdict {
    const rules: Rule[] = [];
    try {
      const arrivals = this.intake.arrivals({ record, storedByParent: true }, (item, flaw) => {
        // An operation names only one rule, however many outputs it has.
        if (!flaw) rules.push(...this.rules.match(subjectOf(item), this.all).selected.map(({ rule }) => rule));
        return judgeForDispatch(this.routing, item, flaw);
      });
      return { rules, passes: arrivals.every(({ status }) => status === 'queued') };
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return { rules: [], passes: false };
    }
  }
}
