// Judges records under a configuration that need not be deployed, with the planners that judge live ones. Nothing is
// sent. Test, saved tests, Replay, Create rule and a case's outlook all ask here.
import { parseField } from '../document/field-syntax';
import { DispatchPlanner, type Port } from '../intake/dispatch-planner';
import { subjectOf, type CheckedItem, type Incoming, type Planner } from '../intake/intake';
import { RoutePlanner } from '../intake/route-planner';
import type { Arrival } from '../model/arrivals';
import { destinationsOf, distinct, type Destination } from '../model/destinations';
import { readPolicy } from '../model/node-settings';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Rule } from '../model/rules';
import { isCredential } from '../model/secrets';
import type { Configuration, ConfiguredNode, WiredPort } from '../model/snapshots';
import type { RuleSet } from '../rules/rule-set';

/** A node's settings and rules as it would get them at deploy, with values from its environment. */
export type Resolve = (node: ConfiguredNode) => Record<string, unknown>;

export interface TrialSetting {
  dispatch: ConfiguredNode;
  /** The nodes that its wires may lead to. */
  nodes: Configuration;
  resolve: Resolve;
  /** Whether nobody knows where a port leads. It then counts as wired, to a destination named after its output. */
  isUnknown?(port: number, output: string): boolean;
}

/** What becomes of one record. */
export interface RecordVerdict {
  checked: CheckedItem;
  /** The rules that take it. */
  rules: Rule[];
  /** It gets past the dispatch. */
  isSent: boolean;
  /** Why it becomes a case, at the dispatch or at a target route. That no rule matches is not among these. */
  cause?: Cause;
}

export interface Cause {
  problem: Problem;
  /** The target route that has the case. */
  at?: Destination;
}

export interface Verdict {
  records: RecordVerdict[];
  rules: Rule[];
  destinations: Destination[];
  cause?: Cause;
  /** Whether all of it goes on, and nothing becomes a case or is skipped. */
  passes: boolean;
}

export const outputsIn = ({ rules }: Verdict): string[] => [...new Set(rules.map(({ to }) => to))];

/** Stands for wherever a new output will lead. No node has its id. */
export const unknownDestination = (output: string): Destination => ({ id: ` ${output}`, name: output });

/** As at deploy, a route with invalid settings makes a case of every record. */
export function routePlannerOf(route: ConfiguredNode, resolve: Resolve): Planner {
  try {
    const settings = resolve(route);
    readPolicy(settings);
    return new RoutePlanner(route.id, settings, Infinity);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const cause = problem('flow', 'misconfigured', { node: route.name || route.type }, [error.problem]);
    return new RoutePlanner(route.id, {}, Infinity, cause);
  }
}

export class Trial {
  readonly rules: RuleSet;
  readonly all: boolean;
  private readonly planner: DispatchPlanner;
  private readonly nodes: Map<string, ConfiguredNode>;
  private readonly ports = new Map<number, Port>();

  /** Throws if the dispatch's rules or settings are invalid. */
  constructor(private readonly setting: TrialSetting) {
    const { dispatch, nodes, resolve } = setting;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    // A stored record has passed the size limit already. Skipping unmatched records saves the search for a near miss.
    const settings = { ...resolve(dispatch), noMatch: 'skip' };
    this.planner = new DispatchPlanner(dispatch.id, settings, Infinity, { at: (index) => this.portAt(index) });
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

  get unwired(): string[] {
    return this.rules.outputs.filter((_, index) => {
      const { targets, others, deadEnd } = this.portAt(index);
      return deadEnd !== undefined || (targets.length === 0 && !others);
    });
  }

  destinationsOf(output: string): Destination[] {
    const index = this.rules.outputs.indexOf(output);
    if (this.setting.isUnknown?.(index, output)) return [unknownDestination(output)];
    return destinationsOf(this.wiredPort(index), this.nodes);
  }

  judge(incoming: Incoming): Verdict {
    const judged: Pick<RecordVerdict, 'checked' | 'rules'>[] = [];
    let arrivals: Arrival[];
    try {
      arrivals = this.planner.intake.plan({ ...incoming, storedByParent: true }, (checked) => {
        // An arrival names only one rule, however many outputs it has.
        const selected = checked.problem ? [] : this.rules.match(subjectOf(checked.item), this.all).selected;
        judged.push({ checked, rules: selected.map(({ rule }) => rule) });
        return this.planner.judge(checked);
      });
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return { records: [], rules: [], destinations: [], cause: { problem: error.problem }, passes: false };
    }
    const causes = arrivals.map((arrival) => this.causeIn(arrival));
    const records = judged.map((record, index) => {
      const status = arrivals[index]?.status;
      return { ...record, isSent: status === 'queued' || status === 'completed', cause: causes[index] };
    });
    const sent = records.flatMap(({ isSent, rules }) => (isSent ? rules : []));
    const cause = causes.find(Boolean);
    return {
      records,
      rules: records.flatMap(({ rules }) => rules),
      destinations: distinct([...new Set(sent)].flatMap(({ to }) => this.destinationsOf(to))),
      cause,
      passes: !cause && records.length > 0 && records.every(({ isSent }) => isSent),
    };
  }

  private causeIn({ route, cause, children = [], rule }: Arrival): Cause | undefined {
    if (!cause) return children.map((child) => this.causeIn(child)).find(Boolean);
    const at = rule && this.destinationsOf(rule.to).find(({ id }) => id === route && id !== this.setting.dispatch.id);
    return { problem: cause.problem, at };
  }

  private wiredPort(index: number): WiredPort | undefined {
    return this.setting.dispatch.ports.find(({ port }) => port === index);
  }

  private portAt(index: number): Port {
    const known = this.ports.get(index);
    if (known) return known;
    const { direct = [], others = false, deadEnd } = this.wiredPort(index)?.reach ?? {};
    const routes = direct.flatMap((id) => this.nodes.get(id) ?? []);
    const port = this.setting.isUnknown?.(index, this.rules.outputs[index] ?? '')
      ? { targets: [], others: true }
      : { targets: routes.map((route) => routePlannerOf(route, this.setting.resolve)), others, deadEnd };
    this.ports.set(index, port);
    return port;
  }
}

/** Undefined if its rules or settings are invalid. */
export function validTrial(setting: TrialSetting): Trial | undefined {
  try {
    return new Trial(setting);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}
