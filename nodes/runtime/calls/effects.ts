// What the nodes behind a dispatch or route do outside the flow, and how much of it is recorded.
import { effectOfMethod } from '../../../lib/model/config/call-settings';
import { CHOICES, isBlank, readChoice } from '../../../lib/model/config/node-settings';
import { isJsonObject, isObject } from '../../../lib/model/objects';
import type { RouteState } from '../../../lib/model/work/routes';
import type { Effect } from '../../../lib/model/work/writes';
import { isCall } from '../node-kinds';
import type { Config, SavedNode } from '../node-red';
import type { Vertex } from '../wiring/graph';
import { Wiring } from '../wiring/wiring';

/** For an HTTP Request behind the route whose saved settings these are. Undefined if its writes are not recorded. */
export function effectOfRequest(
  route: SavedNode | undefined,
  node: SavedNode | undefined,
  method: string,
): Effect | undefined {
  const usual = effectOfMethod(method);
  const chosen = isObject(route?.effects) ? route.effects[node?.id ?? ''] : undefined;
  const effect = chosen === 'reads' || chosen === 'repeatable' || chosen === 'once' ? chosen : usual;
  return effect !== 'reads' && route?.repeat === 'always' ? undefined : effect;
}

/** Throws if a route's `repeat` or `effects` is invalid. */
export function checkEffects({ repeat, effects }: Config): void {
  readChoice('repeat', repeat, CHOICES.repeat);
  if (isBlank(effects)) return;
  for (const effect of isJsonObject(effects) ? Object.values(effects) : [JSON.stringify(effects)])
    readChoice('effects', effect, CHOICES.effect);
}

const isHttp = ({ saved }: Vertex): boolean => saved.type === 'dispatch-call' || saved.type === 'http request';

/** A route in a packaged subflow cannot be seen. */
export const mayWrite = (wiring: Wiring, route: string): boolean =>
  !wiring.graph.has(route) ||
  wiring.behind(route).some((vertex) => isHttp(vertex) || vertex.saved.type.startsWith('sf:'));

export function sideEffectsOf(wiring: Wiring, route: string): RouteState['sideEffects'] {
  const repeatsAlways = wiring.graph.get(route)?.saved.repeat === 'always';
  function isUnrecorded({ saved: { type, method, libs } }: Vertex): boolean {
    if (type === 'http request') return repeatsAlways && method !== 'GET';
    if (type === 'function') return Array.isArray(libs) && libs.length > 0;
    return isCall(type) && type !== 'dispatch-call' && type !== 'file in';
  }
  const behind = wiring.behind(route);
  return behind.some(isUnrecorded) ? 'unrecorded' : behind.some(isHttp) ? 'recorded' : undefined;
}
