// The canvas as flows, with only what the server needs to tell the draft's configuration.
import { routeName } from '../../lib/model/destinations';
import { isConfigured, SETTINGS } from '../../lib/model/node-settings';
import type { SavedNode } from '../runtime/node-red';
import type { Wiring } from '../runtime/wiring/wiring';
import { RED } from './red';

export type FlowEntry = SavedNode;

const WIRING = ['id', 'type', 'z', 'd', 'name', 'wires'];
const FURTHER: Record<string, string[]> = {
  tab: ['disabled', 'label'],
  subflow: ['in', 'out'],
  complete: ['scope'],
  junction: ['x', 'y'],
  'link in': ['links', 'x', 'y', 'l'],
  'link out': ['links', 'mode', 'x', 'y', 'l'],
  'link call': ['links'],
};

export function draftFlows(): FlowEntry[] {
  return RED.nodes.createCompleteNodeSet({ credentials: false }).map((entry) => {
    const { type } = entry;
    const own = isConfigured(type) ? ['x', 'y', 'rules', ...Object.keys(SETTINGS[type])] : FURTHER[type];
    return Object.fromEntries([...WIRING, ...(own ?? [])].map((name) => [name, entry[name]])) as FlowEntry;
  });
}

/** The part of the flows that decides what becomes of a dispatch's messages. Empty if the dispatch does not run. */
export function flowsBehind(wiring: Wiring, id: string): FlowEntry[] {
  const dispatch = wiring.ofType('dispatch').find(({ saved }) => saved.id === id);
  if (!dispatch) return [];
  const reached = dispatch.ports.flatMap((_, port) => wiring.allEnabled.fromPort(dispatch.id, port).vertices);
  const ids = new Set([dispatch, ...reached].flatMap(({ owners, saved }) => [...owners, ...(saved.links ?? [])]));
  return wiring.flows
    .filter((entry) => ids.has(entry.id))
    .map(({ x: _x, y: _y, ...entry }) => {
      // Among fewer nodes, an unnamed route would get another number.
      const number = entry.type === 'dispatch-route' ? wiring.numberOf(entry) : undefined;
      return number === undefined ? entry : { ...entry, name: routeName('route', '', number) };
    });
}
