// A call, as the editor holds it.
import { effectOfMethod } from '../../../lib/model/config/call-settings';
import { CHOICES, isBlank } from '../../../lib/model/config/node-settings';
import type { Effect } from '../../../lib/model/work/writes';
import type { ConnectionNode } from '../../connection/editor/node';
import { RED } from '../../editor/red';
import type { RuledNode } from '../../editor/reply-rules/node';
import { textsOf } from '../../editor/texts';
import { isFromEnvironment } from '../../editor/validation/validators';

export const TEXT_SETTINGS = [
  'connection',
  'method',
  'path',
  'body',
  'into',
  'effect',
  'check',
  'checkField',
  'nextPage',
] as const;

export interface CallNode extends RuledNode, Partial<Record<(typeof TEXT_SETTINGS)[number], string>> {
  headers?: unknown;
  expect?: unknown;
  remember?: unknown;
  eachResult?: string;
  resultKey?: string | string[];
}

export const text = textsOf('dispatch-call');

export const methodOf = ({ method }: CallNode): string => method || CHOICES.method[0];

export function connectionOf({ connection = '' }: CallNode): ConnectionNode | undefined {
  const node = RED.nodes.node<ConnectionNode>(connection);
  return node?.type === 'dispatch-connection' ? node : undefined;
}

export const statusesOf = ({ expect }: CallNode): unknown[] => (isBlank(expect) ? [] : [expect].flat());

/** A word that is no number stays, so that the form can name it. */
export const readStatuses = (typed: string): unknown =>
  isFromEnvironment(typed.trim())
    ? typed.trim()
    : [...new Set(typed.match(/[^\s,;]+/g))].map((word) => (/^\d+$/.test(word) ? Number(word) : word));

export const portCount = (call: CallNode): number => (statusesOf(call).length > 0 ? 2 : 1);

export function automaticEffect(call: CallNode): Effect {
  const usual = effectOfMethod(methodOf(call));
  return usual === 'once' && !isBlank(connectionOf(call)?.idempotencyHeader) ? 'repeatable' : usual;
}

/** Undefined if the environment decides. */
export function effectOf(call: CallNode): Effect | undefined {
  const { effect } = call;
  if (effect === 'reads' || effect === 'repeatable' || effect === 'once') return effect;
  return isFromEnvironment(effect) || isFromEnvironment(call.method) ? undefined : automaticEffect(call);
}
