// Which kinds of node do something outside the flow.
import { traitsOfType } from '../../lib/model/config/node-types';

export const WIRES = ['junction', 'link in', 'link out'];
const RELAYS = ['link call', 'catch', 'complete', 'status', 'subflow-status'];
const RESHAPERS = [
  'change',
  'template',
  'range',
  'json',
  'xml',
  'yaml',
  'html',
  'csv',
  'split',
  'join',
  'sort',
  'batch',
];
export const PASSIVE = new Set([...WIRES, ...RELAYS, ...RESHAPERS, 'function', 'switch', 'rbe', 'delay', 'debug']);

export function acts(type: string): boolean {
  const ours = traitsOfType(type);
  return ours ? ours.acts !== undefined : !PASSIVE.has(type) && !type.startsWith('subflow:');
}

/** Any kind that is not known counts as a call. Node-RED's Trigger acts, and stays within the flow. */
export const isCall = (type: string): boolean =>
  acts(type) && type !== 'trigger' && traitsOfType(type)?.acts !== 'in-flow';

export const isTimer = (type: string): boolean => type === 'delay' || type === 'trigger';
