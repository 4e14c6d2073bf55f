// The flows as they would be after Done. Test, Replay and the saved draft all work on these.
import type { FlowEntry } from '../../editor/canvas/flows';
import { movePorts, portsOf, routingOf } from './ports';
import type { PanelState } from './state';
import { rulesOrName } from './testing/trial';
import { planTargets } from './wiring/wire-targets';

function editedEntry(entry: FlowEntry, state: PanelState): FlowEntry {
  const { node, routing } = state;
  const rules = rulesOrName(node, routing.rules);
  if (rules !== routing.rules) return { ...entry, ...routing.options };
  const { cut } = state.plan.get();
  const numbers = movePorts(routingOf(node), routing);
  const wires = portsOf(routing).map((): string[] => []);
  entry.wires?.forEach((ends, port) => {
    const isKept = (end: string): boolean =>
      !cut.some((wire) => Number(wire.sourcePort) === port && wire.target.id === end);
    wires[numbers[port] ?? -1]?.push(...ends.filter(isKept));
  });
  return { ...entry, ...routing.options, rules, wires };
}

/** A subflow keeps the wires to its outputs itself. */
function editedSubflow(entry: FlowEntry, state: PanelState): FlowEntry {
  const numbers = movePorts(routingOf(state.node), state.routing);
  const { cut } = state.plan.get();
  const out = entry.out?.map(({ wires }, exit) => ({
    wires: wires.flatMap(({ id, port = 0 }) => {
      if (id !== state.node.id) return { id, port };
      const isCut = cut.some(
        ({ sourcePort, target }) => Number(sourcePort) === port && target.type === 'subflow' && target.i === exit,
      );
      return isCut || numbers[port] === undefined ? [] : { id, port: numbers[port] };
    }),
  }));
  return { ...entry, out };
}

export function panelFlows(state: PanelState): FlowEntry[] {
  const { node, routing } = state;
  const { entries, wires } = planTargets(node, routing, state.plan.get().wanted);
  const added = Map.groupBy(wires, ({ from }) => from);
  return [...state.flows, ...entries].map((saved) => {
    if (saved.id === node.z && saved.type === 'subflow') return editedSubflow(saved, state);
    const entry = saved.id === node.id ? editedEntry(saved, state) : saved;
    for (const { port, to } of added.get(entry.id) ?? []) ((entry.wires ??= [])[port] ??= []).push(to);
    return entry;
  });
}
