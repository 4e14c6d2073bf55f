// Judges stored messages under rules that are not deployed, with the code that judges live ones. Nothing is sent.
import { parseField } from '../document/field-syntax';
import { DispatchPlanner, type Ports } from '../intake/dispatch-planner';
import { subjectOf } from '../intake/intake';
import { ProblemError } from '../model/problem';
import type { Rule } from '../model/rules';
import { isCredential } from '../model/secrets';
import type { StoredRecord } from '../model/work';
import type { RuleSet } from '../rules/rule-set';

/** A dispatch, with values from the environment in their places. */
export interface TrialDispatch {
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
  private readonly planner: DispatchPlanner;

  /** Throws if the rules or settings are invalid. */
  constructor({ id, rules, settings, unwired }: TrialDispatch) {
    const ports: Ports = {
      at: (index) => ({ targets: [], others: !unwired.includes(this.rules.outputs[index] ?? '') }),
    };
    // A stored record has passed the size limit already. Skipping unmatched records saves the search for a near miss.
    this.planner = new DispatchPlanner(id, { ...settings, rules, noMatch: 'skip' }, Infinity, ports);
    this.rules = this.planner.rules;
    this.all = this.planner.all;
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
    try {
      const contents = this.planner.intake.read({ record, storedByParent: true });
      if (contents.whole) return { rules: [], passes: false };
      // An operation names only one rule, however many outputs it has.
      const rules = contents.records
        .flatMap(({ item, problem }) => (problem ? [] : this.rules.match(subjectOf(item), this.all).selected))
        .map(({ rule }) => rule);
      return { rules, passes: contents.records.every((each) => this.planner.judge(each).status === 'queued') };
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return { rules: [], passes: false };
    }
  }
}
