// From a dispatch's rules and wires to the operations that one record makes.
import { payloadOf } from '../document/document';
import { problem, type Problem } from '../model/problem';
import type { CompiledRule, RuleSet } from '../rules/rule-set';
import { storable } from '../store/tables';
import type { Arrival } from '../writer/accept';
import type { LiveRoute } from '../engine/live-route';
import { asCase, caseCause, subjectOf, type Item, type Judgement } from './intake';

/** What an output's wires lead to. */
export interface Port {
  /** Routes that are reached with no node in between. */
  targets: LiveRoute[];
  /** Other nodes are wired to it. The dispatch hands them the message in an attempt of its own. */
  others: boolean;
}

export interface Routing {
  id: string;
  rules: RuleSet;
  all: boolean;
  noMatch: 'review' | 'skip';
  port(index: number): Port;
}

/** The record as the rule's output gets it. */
export function transformed(item: Item, { transform }: CompiledRule): Item {
  if (!transform) return { ...item, storedByParent: true };
  const { document, properties } = transform(subjectOf(item));
  const { record, live } = item;
  return {
    ...item,
    document,
    record: { ...record, payload: payloadOf(document), properties: { ...record.properties, ...properties } },
    live: live && { headers: live.headers, msg: { ...live.msg, ...properties } },
    storedByParent: false,
  };
}

function nameOf({ rule: { id, name, to } }: CompiledRule): Arrival['rule'] {
  return { id: storable(id), name: name && storable(name), to: storable(to) };
}

function unmatched({ rules, noMatch }: Routing, item: Item): Judgement {
  if (noMatch === 'skip') return { status: 'skipped' };
  const nearMiss = rules.nearMiss(subjectOf(item));
  return {
    status: 'clarification',
    trouble: { problem: problem('routing', 'no-match'), ...(nearMiss && { nearMiss }) },
  };
}

function toOutput(routing: Routing, item: Item, selected: CompiledRule): Judgement {
  const rule = nameOf(selected);
  const { targets, others } = routing.port(selected.port);
  if (targets.length === 0 && !others) {
    return { rule, ...asCase(problem('routing', 'output-not-wired', { output: selected.rule.to })) };
  }
  let sent: Item;
  try {
    sent = transformed(item, selected);
  } catch (error) {
    return { rule, ...asCase(caseCause(error)) };
  }
  const children = targets.flatMap((target) => target.plan(sent).arrivals);
  for (const child of children) child.rule = rule;
  return { rule, status: others ? 'queued' : 'completed', children };
}

/** If any output cannot be served, none is, so that Reprocess repeats nothing. */
export function judgeForDispatch(routing: Routing, item: Item, flaw?: Problem): Judgement {
  if (flaw) return asCase(flaw);
  const match = routing.rules.match(subjectOf(item), routing.all);
  if (match.problem) return asCase(match.problem);
  const pending = match.selected.filter(({ rule }) => rule.to === item.pendingOutput);
  const outputs = (pending.length > 0 ? pending : match.selected).map((rule) => toOutput(routing, item, rule));
  const [first, ...further] = outputs;
  if (!first) return unmatched(routing, item);
  const stuck = outputs.find(({ trouble }) => trouble);
  if (stuck) return stuck;
  // An output that hands over needs an operation of its own to stay open. A route that two outputs reach gets one.
  const served = new Set(first.children?.map(({ route }) => route));
  for (const output of further) {
    if (output.status === 'queued') first.children?.push({ route: routing.id, ...output });
    else first.children?.push(...(output.children ?? []).filter(({ route }) => !served.has(route)));
    for (const { route } of output.children ?? []) served.add(route);
  }
  return first;
}
