import { pathTo } from '../../../lib/document/fields/path-syntax';
import type { MapField } from '../../../lib/model/config/map-fields';

const namesIn = (path: string): string[] =>
  [...path.replace(/^(?:msg|header):/, '').matchAll(/\['((?:[^'\\]|\\.)*)'\]|[^./[\]*$@]+/g)].map(
    ([name, quoted]) => quoted ?? name,
  );

const listOf = (path: string | undefined): string => /^.*\[\*\]/.exec(path ?? '')?.[0] ?? '';

function below(parent: string, name: string, format: string): string {
  if (format === 'xml') return `${parent}/${name.replace(/[^\p{L}\p{N}_.-]+/gu, '_').replace(/^(?=[^\p{L}_])/u, '_')}`;
  if (format === 'csv') return parent ? `${parent}.${name}` : name;
  return pathTo(parent || '$', name);
}

/** A target for a field that is picked: its own name, in the list that its neighbours in the source have gone to. */
export function suggestedTarget(field: string, format: string, others: MapField[]): string {
  const top = format === 'xml' ? (/^\/[^/]+/.exec(others[0]?.to ?? '')?.[0] ?? '/Record') : '';
  const list = listOf(field);
  const lists = list.split('[*]').slice(0, -1);
  const fresh =
    format === 'csv'
      ? '[*]'
      : lists.reduce((path, part) => `${below(path, namesIn(part).at(-1) ?? 'rows', format)}[*]`, top);
  const parent = list ? listOf(others.find(({ from }) => listOf(from) === list)?.to) || fresh : top;
  const names = namesIn(field.slice(list.length));
  if (names.length === 0) return parent;
  const candidates = [1, 2, 3].map((count) => below(parent, names.slice(-count).join('_'), format));
  return candidates.find((to) => !others.some((other) => other.to === to)) ?? candidates[0] ?? '';
}
