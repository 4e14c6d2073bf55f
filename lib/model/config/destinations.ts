// Where an output's messages end up. Outputs get renamed and ports shift, so this is what tests and replays compare.
import { kindOf } from './node-types';
import { isConduit, type ConfiguredNode, type WiredPort } from './snapshots';

/** A route, a further dispatch, or another node that leads to neither. */
export interface Destination {
  id: string;
  name: string;
}

/** The name that a dispatch or route has in History. */
export function routeName(
  kind: 'dispatch' | 'route',
  name: string | undefined,
  number = 1,
  within: string[] = [],
): string {
  return [...within, name || `${kind === 'route' ? 'Route' : 'Dispatch'} ${number}`].join(' / ');
}

export const nameOfRoute = ({ type, name, canvas }: ConfiguredNode): string =>
  routeName(kindOf(type) ?? 'route', name, canvas.number, canvas.within);

export function destinationsOf(port: WiredPort | undefined, nodes: ReadonlyMap<string, ConfiguredNode>): Destination[] {
  if (!port) return [];
  const { targets, wires, reach } = port;
  const ends = reach?.ends ?? (targets.length > 0 ? [] : wires.filter((end) => !isConduit(end)));
  return [
    ...targets.map((id) => {
      const node = nodes.get(id);
      return { id, name: node ? nameOfRoute(node) : id };
    }),
    ...ends.map(({ id, type }) => ({ id, name: type.replace(/^subflow:.*/, 'subflow') })),
  ];
}

export const distinct = (destinations: Destination[]): Destination[] => [
  ...new Map(destinations.map((destination) => [destination.id, destination])).values(),
];

export const areSame = (some: Destination[], others: Destination[]): boolean =>
  some.length === others.length && some.every(({ id }) => others.some((other) => other.id === id));
