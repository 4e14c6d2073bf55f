// Changes to the canvas by id, as events for the editor's undo history.
import type { CanvasPlace, SavedWire, WireEnd } from '../../../../lib/model/config/snapshots';
import { wiresFrom } from '../../../editor/canvas/graph';
import { RED, type CanvasNode, type HistoryEvent } from '../../../editor/red';
import { editNode } from './rewire';

export type NewEntry = CanvasPlace & { type: string };

/** Adds the tabs that they lack, too. */
export function addEntries(entries: NewEntry[]): HistoryEvent[] {
  if (entries.length === 0) return [];
  const dirty = RED.nodes.dirty();
  const homeless = entries.filter(({ z }) => z && !RED.nodes.workspace(z) && !RED.nodes.subflow(z));
  const tabs = new Map(homeless.map(({ z, tab }) => [z, { id: z, type: 'tab', label: tab }]));
  const options = { markChanged: true, reimport: true, applyNodeDefaults: true };
  const { nodes, junctions, workspaces } = RED.nodes.import([...tabs.values(), ...entries], options);
  return [{ t: 'add', nodes: nodes.map(({ id }) => id), junctions, workspaces, dirty }];
}

export function deleteNode(node: CanvasNode): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const group = node.g === undefined ? undefined : RED.nodes.group(node.g);
  if (group) group.nodes = group.nodes.filter(({ id }) => id !== node.id);
  return [{ t: 'delete', nodes: [node], links: RED.nodes.remove(node.id).links, dirty }];
}

function nodeAt({ id, type, exit }: WireEnd): CanvasNode | undefined {
  if (type !== 'subflow') return RED.nodes.node(id) ?? RED.nodes.junction(id);
  return exit === undefined ? RED.nodes.subflow(id)?.in[0] : RED.nodes.subflow(id)?.out[exit];
}

function setLink(node: CanvasNode, other: CanvasNode, linked: boolean): HistoryEvent[] {
  const { links = [] } = node;
  if (links.includes(other.id) === linked) return [];
  return editNode(node, { links: linked ? [...links, other.id] : links.filter((id) => id !== other.id) });
}

/** Lays a wire or link, or takes it away. */
export function setWire({ from, port, to }: SavedWire, wired: boolean): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const [source, target] = [nodeAt(from), nodeAt(to)];
  if (!source || !target) return [];
  if (source.type === 'link out') return [...setLink(source, target, wired), ...setLink(target, source, wired)];
  const there = wiresFrom(source, port).filter((wire) => wire.target.id === target.id);
  const links = wired ? (there.length > 0 ? [] : [{ source, sourcePort: port, target }]) : there;
  for (const link of links) RED.nodes[wired ? 'addLink' : 'removeLink'](link);
  return [{ t: wired ? 'add' : 'delete', links, dirty }];
}
