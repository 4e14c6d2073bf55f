// What tells nodes apart that have no name.
import type { SavedNode } from '../node-red';

const unnamedByType = (flows: SavedNode[]): SavedNode[][] => [
  ...Map.groupBy(
    flows.filter(({ name }) => !name),
    ({ type }) => type,
  ).values(),
];

/** For each unnamed node, its place among those of its type, from 1. */
export const numbersOfUnnamed = (flows: SavedNode[]): Map<string, number> =>
  new Map(unnamedByType(flows).flatMap((alike) => alike.map(({ id }, index) => [id, index + 1] as const)));

/** An instance without a name takes its subflow's, with a number, if there is another to tell it from. */
export function instanceNames(flows: SavedNode[]): Map<string, string> {
  const templates = new Map(
    flows.filter(({ type }) => type === 'subflow').map(({ id, name }) => [`subflow:${id}`, name]),
  );
  const instances = flows.filter(({ type }) => templates.has(type));
  const names = new Map(instances.map(({ id, name = '' }) => [id, name]));
  for (const alike of unnamedByType(instances).filter(({ length }) => length > 1)) {
    alike.forEach(({ id, type }, index) => names.set(id, `${templates.get(type) || 'Subflow'} #${index + 1}`));
  }
  return names;
}
