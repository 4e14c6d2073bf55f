// Tells whether the flow behind a route has changed.
import { hash } from 'node:crypto';
import type { Wiring } from '../wiring/wiring';

const digests = new WeakMap<Wiring, Map<string, string>>();

/** Changes when a node behind the route is edited or rewired, and not when one is only moved on the canvas. */
export function flowDigest(wiring: Wiring, route: string): string {
  const known = digests.get(wiring) ?? new Map<string, string>();
  digests.set(wiring, known);
  let digest = known.get(route);
  if (digest !== undefined) return digest;
  const nodes = wiring
    .behind(route)
    .map(({ saved: { x: _x, y: _y, credentials: _credentials, ...saved }, ports }) => [saved, ports]);
  known.set(route, (digest = hash('sha256', JSON.stringify(nodes)).slice(0, 8)));
  return digest;
}
