// What leads to a call, and what follows from that for its form.
import { effectOfMethod } from '../../../lib/model/config/call-settings';
import { isBlank } from '../../../lib/model/config/node-settings';
import { hasOperations } from '../../../lib/model/config/node-types';
import { wiresFrom } from '../../editor/canvas/graph';
import { isInUnusedSubflow, isRoute, nodesOfType, reach } from '../../editor/canvas/wiring';
import type { CanvasNode } from '../../editor/red';
import { lastRecordFields, type FieldChoice } from '../../editor/samples';
import { sampleFields } from '../../route/editor/sample-fields';
import { connectionOf, effectOf, methodOf, text, type CallNode } from './node';

export interface Surroundings {
  /** The routes and dispatches in whose attempts it runs. */
  routes: CanvasNode[];
  readsSource: boolean;
}

export function surroundingsOf(call: CanvasNode): Surroundings {
  const isCall = ({ id }: CanvasNode): boolean => id === call.id;
  const leadsHere = (start: CanvasNode): boolean => {
    const wires = wiresFrom(start, start.type === 'dispatch' ? undefined : 0);
    return reach(wires, (node) => isCall(node) || hasOperations(node)).some(isCall);
  };
  const routes = nodesOfType('dispatch-route', 'dispatch').filter(hasOperations).filter(leadsHere);
  return { routes, readsSource: routes.length === 0 && nodesOfType('dispatch-trigger').some(leadsHere) };
}

export function fieldsBefore({ routes: [route] }: Surroundings): () => FieldChoice[] {
  return route && isRoute(route) ? sampleFields(route) : lastRecordFields(route?.id);
}

/** What becomes of the call in a retry, and when no answer comes. */
export function promiseOf(call: CallNode, { routes, readsSource }: Surroundings): string {
  if (readsSource) return text('promise.source');
  if (routes.length === 0 && !isInUnusedSubflow(call)) return text('promise.plain');
  const effect = effectOf(call);
  if (effect === 'once' && !isBlank(call.check)) return text('promise.checked');
  const header = connectionOf(call)?.idempotencyHeader?.trim();
  const needsKey = effectOfMethod(methodOf(call)) === 'once';
  if (effect === 'repeatable' && needsKey && header) return text('promise.keyed', { header });
  return effect ? text(`promise.${effect}`) : '';
}
