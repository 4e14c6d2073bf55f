// The canvas as flows, with only what the server needs to tell the draft's configuration.
import { isConfigured, SETTINGS } from '../../lib/model/node-settings';
import { RED } from './red';

export interface FlowEntry {
  id: string;
  type: string;
  wires?: string[][];
  [property: string]: unknown;
}

const WIRING = ['id', 'type', 'z', 'd', 'wires'];
const FURTHER: Record<string, string[]> = {
  tab: ['disabled'],
  subflow: ['in', 'out'],
  complete: ['scope'],
  'link in': ['links'],
  'link out': ['links', 'mode'],
  'link call': ['links'],
};

export function draftFlows(): FlowEntry[] {
  return RED.nodes.createCompleteNodeSet({ credentials: false }).map((entry) => {
    const { type } = entry;
    const own = isConfigured(type) ? ['name', 'x', 'y', 'rules', ...Object.keys(SETTINGS[type])] : FURTHER[type];
    return Object.fromEntries([...WIRING, ...(own ?? [])].map((name) => [name, entry[name]])) as FlowEntry;
  });
}
