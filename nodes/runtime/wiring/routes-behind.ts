// The routes that lie behind a port, also past further dispatches and routes.
import type { Wiring } from './wiring';

/** The routes, and the dispatches that store, which the port's messages reach first. */
export function storesBehind(wiring: Wiring, id: string, port: number): string[] {
  const { targets, beyond } = wiring.fromPort(id, port);
  return [...new Set([...targets, ...beyond])];
}

function following(wiring: Wiring, starts: string[], passes: (id: string) => boolean): string[] {
  const reached = new Set(starts);
  for (const id of reached) {
    const ports = passes(id) ? (wiring.graph.get(id)?.ports ?? []) : [];
    for (const port of ports.keys()) for (const next of storesBehind(wiring, id, port)) reached.add(next);
  }
  return [...reached];
}

export const routesBehindPort = (wiring: Wiring, id: string, port: number): string[] =>
  following(wiring, storesBehind(wiring, id, port), () => true);

/** The routes among which a dispatch divides its records. None for a route. */
export function routesBehindDispatch(wiring: Wiring, start: string): string[] {
  const isDispatch = (id: string): boolean => wiring.graph.get(id)?.saved.type === 'dispatch';
  return following(wiring, [start], isDispatch).filter((id) => id !== start && !isDispatch(id));
}

/** The dispatches and routes in whose attempts one of these nodes runs, or for whose runs it reads the source. */
export function routesBefore(wiring: Wiring, nodes: ReadonlySet<string>): string[] {
  const starts = wiring
    .ofType('dispatch-route', 'dispatch', 'dispatch-trigger')
    .filter((start) => wiring.behind(start.id).some(({ id }) => nodes.has(id)));
  return [
    ...new Set(
      starts.flatMap(({ id, saved }) => (saved.type === 'dispatch-trigger' ? storesBehind(wiring, id, 0) : id)),
    ),
  ];
}
