// Which kinds of node do something outside the flow.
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
export const PASSIVE = new Set([
  ...WIRES,
  ...RELAYS,
  ...RESHAPERS,
  'function',
  'switch',
  'rbe',
  'delay',
  'debug',
  'dispatch-result',
]);
/** These act, and stay within Node-RED. */
export const ACT_IN_FLOW = new Set([
  'trigger',
  'dispatch',
  'dispatch-route',
  'dispatch-trigger',
  'dispatch-step',
  'dispatch-signal',
]);

export const acts = (type: string): boolean => !PASSIVE.has(type) && !type.startsWith('subflow:');

/** Any kind that is not known counts as a call. */
export const isCall = (type: string): boolean => acts(type) && !ACT_IN_FLOW.has(type);
