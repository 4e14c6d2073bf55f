// What the tracker must know about a kind of node.
import { passesOn, typesWith } from '../../../../lib/model/config/node-types';
import { acts, isCall, PASSIVE, WIRES } from '../../node-kinds';
import type { FlowNode, SavedNode } from '../../node-red';

export interface NodeTraits {
  /** It does something outside the flow, so a failed message is stopped before it. */
  acts: boolean;
  /** It hands messages on untouched, like a wire. */
  isConduit: boolean;
  /** Its visits are kept as an attempt's calls. */
  isCall: boolean;
  /** How it shows that it has finished with a message. `unknown` is learnt by watching it. */
  finishesBy: 'done' | 'send' | 'return' | 'unknown';
  /**
   * What it means if it finishes without having sent anything. `filtered`: dropped on purpose. `lost`: dropped, though
   * the flow expects it to go on. `deferred`: it may still be sent later.
   */
  silence: 'filtered' | 'lost' | 'deferred' | 'normal';
  /** It waits for other messages, or for a reply from within the flow. */
  waits: boolean;
  /** It may put the messages of several operations together. */
  batches: boolean;
}

const CALLS = [
  'http request',
  'exec',
  'file',
  'file in',
  'tcp request',
  'tcp out',
  'udp out',
  'websocket out',
  'mqtt out',
];
const FINISH_BY_DONE = new Set([...PASSIVE, ...CALLS, ...typesWith('callsDone'), 'trigger', 'http response']);
/** These work synchronously, and some of their paths never call `done`. */
const FINISH_BY_RETURN = new Set(['split', 'csv', 'rbe', 'subflow-status']);
const FILTERS = new Set(['switch', 'rbe', 'range', 'csv']);
const ALWAYS_SEND = new Set([
  'http request',
  'file',
  'file in',
  'delay',
  'trigger',
  'join',
  'sort',
  'batch',
  'split',
  'json',
  'xml',
  'yaml',
]);

function waitsOf({ type, mode, repair, rules }: SavedNode): boolean {
  if (type === 'switch') return Boolean(repair) || (Array.isArray(rules) && rules.some(({ t }) => t === 'tail'));
  return type === 'link call' || type === 'sort' || (type === 'batch' && mode !== 'interval');
}

function finishOf(node: FlowNode & { out?: string; splitc?: number }): NodeTraits['finishesBy'] {
  const { type } = node;
  if (FINISH_BY_RETURN.has(type) || type.startsWith('subflow:')) return 'return';
  // TCP Request calls `done` when it has written, which is before the reply.
  const awaitsReply = type === 'tcp request' && node.out !== 'sit' && !(Number(node.splitc) < 0);
  // Batch keeps the messages of an overlap until the next batch, which may never come.
  if (type === 'switch' || type === 'batch' || awaitsReply) return 'send';
  return FINISH_BY_DONE.has(type) ? 'done' : 'unknown';
}

/** `saved` is the node's entry in the flows file. A node inside a packaged subflow has none, and stands in for it. */
export function traitsOf(node: FlowNode, saved = node as unknown as SavedNode): NodeTraits {
  const { type } = node;
  const finishesBy = finishOf(node);
  const mayDefer = type === 'function' || type === 'tcp request' || finishesBy === 'unknown';
  return {
    acts: acts(type) && !passesOn(saved),
    isConduit: WIRES.includes(type) || type.startsWith('subflow:'),
    isCall: isCall(type),
    finishesBy,
    silence: FILTERS.has(type) ? 'filtered' : ALWAYS_SEND.has(type) ? 'lost' : mayDefer ? 'deferred' : 'normal',
    waits: waitsOf(saved),
    batches: type === 'batch' || (type === 'join' && saved.mode === 'custom'),
  };
}
