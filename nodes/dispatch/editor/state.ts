// What the open panel holds. Nothing here touches the node until Done is pressed.
import type { Rule, RuleVerdict } from '../../../lib/model/rules';
import type { Wire } from '../../editor/red';
import type { FieldChoice } from '../../editor/samples';
import { rulesOf, testsOf, type DispatchNode, type Options, type SavedTest } from './node';
import type { RuleProblem } from './rule-problems';

/** A value that is replaced, never changed in place. */
export class Watched<Value> {
  readonly #listeners: (() => void)[] = [];
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }
}

/** A route to wire to a rule's output: an existing one by its id or, without an id, a new one. */
export interface WantedTarget {
  rule: string;
  route?: string;
  name: string;
}

export interface WiringPlan {
  wanted: WantedTarget[];
  cut: Wire[];
}

export class PanelState {
  /** The rules with which the panel opened. */
  readonly initialRules: Rule[];
  readonly rules: Watched<Rule[]>;
  readonly tests: Watched<SavedTest[]>;
  readonly options: Watched<Options>;
  readonly plan = new Watched<WiringPlan>({ wanted: [], cut: [] });
  /** What the server has found in the rules. */
  readonly findings = new Watched<RuleProblem[]>([]);
  /** The last test's verdicts, by rule id. */
  readonly verdicts = new Watched(new Map<string, RuleVerdict>());
  /** The test message's fields. */
  fields: FieldChoice[] = [];

  constructor(readonly node: DispatchNode) {
    const { mode, match, noMatch, format, each, receipt } = node;
    this.initialRules = rulesOf(node);
    this.rules = new Watched(this.initialRules);
    this.tests = new Watched(testsOf(node));
    this.options = new Watched<Options>({ mode, match, noMatch, format, each, receipt });
  }
}

export function onAnyChange(values: Pick<Watched<unknown>, 'onChange'>[], listener: () => void): void {
  for (const value of values) value.onChange(listener);
}
