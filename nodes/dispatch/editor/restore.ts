// Puts nodes of a snapshot or a saved draft on the canvas, as one undo step. Nothing is deployed.
import { SETTINGS } from '../../../lib/model/node-settings';
import { canonical, type Configuration, type ConfiguredNode } from '../../../lib/model/snapshots';
import { hasReceiptPort } from '../../editor/intake';
import { RED, type CanvasNode, type HistoryEvent, type Wire } from '../../editor/red';
import { wiresFrom } from '../../editor/wiring';
import { text } from './node';
import { asOneStep, editNode } from './rewire';

const nameOf = ({ name, canvas }: ConfiguredNode): string => name || canvas.id;
const tabOf = ({ canvas }: ConfiguredNode): string => RED.nodes.node(canvas.id)?.z ?? canvas.z;

function propertiesOf({ type, name, rules, settings }: ConfiguredNode): Record<string, unknown> {
  const ports = type === 'dispatch-route' && { outputs: hasReceiptPort(settings) ? 2 : 1 };
  return structuredClone({ name, ...(rules && { rules }), ...SETTINGS[type], ...settings, ...ports });
}

function addAgain(saved: ConfiguredNode): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const entry = { ...saved.canvas, type: saved.type, ...propertiesOf(saved) };
  RED.nodes.import([entry], { markChanged: true, reimport: true, applyNodeDefaults: true });
  return [{ t: 'add', nodes: [entry.id], dirty }];
}

function setBack(node: CanvasNode, saved: ConfiguredNode): HistoryEvent[] {
  const now: Record<string, unknown> = { name: '', ...SETTINGS[saved.type] };
  const differs = ([name, value]: [string, unknown]): boolean =>
    canonical(Reflect.get(node, name) ?? now[name]) !== canonical(value);
  const properties = Object.fromEntries(Object.entries(propertiesOf(saved)).filter(differs));
  return editNode(node, { ...properties, ...(node.d && { d: false }) });
}

/** A port whose former ends are all there gets exactly those. Any other also keeps the wires that it has now. */
function wireBack(node: CanvasNode, saved: ConfiguredNode): { events: HistoryEvent[]; complete: boolean } {
  const dirty = RED.nodes.dirty();
  const wanted: Wire[] = [];
  const incomplete = new Set<number>();
  for (const { port, wires } of saved.ports) {
    for (const { id } of wires) {
      const target = RED.nodes.node(id) ?? RED.nodes.junction(id);
      if (target?.z === node.z) wanted.push({ source: node, sourcePort: port, target });
      else incomplete.add(port);
    }
  }
  const isAmong = (wires: Wire[], { sourcePort, target }: Wire): boolean =>
    wires.some((wire) => Number(wire.sourcePort) === Number(sourcePort) && wire.target.id === target.id);
  // A wire to a subflow's own output belongs to the subflow, and is not saved with the node.
  const present = wiresFrom(node).filter(({ target }) => target.type !== 'subflow');
  const removed = present.filter((wire) => !isAmong(wanted, wire) && !incomplete.has(Number(wire.sourcePort)));
  const added = wanted.filter((wire) => !isAmong(present, wire));
  for (const wire of removed) RED.nodes.removeLink(wire);
  for (const wire of added) RED.nodes.addLink(wire);
  const events: HistoryEvent[] = [
    { t: 'delete', links: removed, dirty },
    { t: 'add', links: added, dirty },
  ];
  return { events, complete: incomplete.size === 0 };
}

/** Returns a sentence for whatever could not be restored. It throws, and changes nothing, if a tab is locked. */
export function restore(configuration: Configuration): string[] {
  // The instances of a subflow share one node on the canvas.
  const nodes = [...new Map(configuration.map((saved) => [saved.canvas.id, saved])).values()];
  const locked = nodes.map((saved) => RED.nodes.workspace(tabOf(saved))).find((tab) => tab?.locked);
  if (locked) throw new Error(text('draft.locked', { tab: locked.label }));
  const placed = nodes.filter((saved) => RED.nodes.workspace(tabOf(saved)) ?? RED.nodes.subflow(tabOf(saved)));
  const gaps = nodes
    .filter((saved) => !placed.includes(saved))
    .map((saved) => text('draft.noTab', { node: nameOf(saved) }));
  if (placed.length === 0) return gaps;

  asOneStep(() => {
    const events = placed.flatMap((saved) => {
      const node = RED.nodes.node(saved.canvas.id);
      return node ? setBack(node, saved) : addAgain(saved);
    });
    for (const saved of placed) {
      const node = RED.nodes.node(saved.canvas.id);
      const wired = node && wireBack(node, saved);
      events.push(...(wired?.events ?? []));
      if (!wired?.complete) gaps.push(text('draft.noTarget', { node: nameOf(saved) }));
    }
    return events;
  });
  return gaps;
}
