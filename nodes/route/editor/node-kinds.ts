// What a node's settings tell about the things that matter to a step. These err towards yes.
import type { CanvasNode } from '../../editor/red';

interface Configured extends CanvasNode {
  method?: string;
  url?: string;
  template?: string;
  field?: string;
  property?: string;
  rules?: unknown;
  outcome?: string;
  replyRules?: unknown;
  multi?: string;
  as?: string;
  format?: string;
}

/** `dispatch.headers` are the sender's, which a step keeps. */
const HEADERS = /(?<!dispatch\??\.)\bheaders\b/;
const OF_REPLY = /\b(?:statusCode|responseCookies|responseUrl|redirectList)\b/;

export const isStep = ({ type }: CanvasNode): boolean => type === 'dispatch-step';

export const isRequest = ({ type }: CanvasNode): boolean => type === 'http request';

/** A method that the message or the environment chooses may be any. */
export const writes = (node: Configured): boolean => isRequest(node) && !/^(?:GET|HEAD)$/i.test(node.method || 'GET');

export const splits = ({ type, multi, as, format }: Configured): boolean =>
  type === 'split' ||
  (type === 'csv' && multi !== 'mult') ||
  (type === 'html' && as === 'multi') ||
  (type === 'file in' && (format === 'lines' || format === 'stream'));

export const batches = ({ type, mode }: CanvasNode): boolean =>
  type === 'batch' || (type === 'join' && mode === 'custom');

/** Nothing tells what its code does with a reply or with headers. */
export const isFunction = ({ type }: CanvasNode): boolean => type === 'function';

const changesOf = ({ type, rules }: Configured): { t?: string; p?: string; to?: unknown }[] =>
  type === 'change' && Array.isArray(rules) ? rules : [];

/** Text that names whatever the node may set. */
function written(node: Configured): string {
  const targets = changesOf(node).map(({ t, p, to }) => (t === 'delete' ? '' : t === 'move' ? to : p));
  return [node.field, ...targets].join('\n');
}

/** Text that names whatever the node may look at. */
function read(node: Configured): string {
  if (node.type !== 'change') return JSON.stringify([node.property, node.rules, node.template, node.url]);
  // To set or delete the status is to deal with a failure.
  return JSON.stringify(changesOf(node).map(({ t, p, to }) => (t === 'move' || p === 'statusCode' ? p : to)));
}

export const setsHeaders = (node: CanvasNode): boolean => HEADERS.test(written(node));

export const setsCookies = (node: CanvasNode): boolean => /\bcookies\b/.test(written(node));

/** Whether it needs a failed message, or a part of the reply that a step does not store. */
export function needsReply(node: Configured): boolean {
  const { type, outcome, replyRules } = node;
  const hasRules = Array.isArray(replyRules) && replyRules.length > 0;
  if (type === 'dispatch-result') return (outcome || 'auto') !== 'auto' || hasRules;
  return hasRules || HEADERS.test(read(node)) || OF_REPLY.test(read(node));
}
