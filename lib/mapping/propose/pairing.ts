// Gives a target's fields the source's fields of the same name. Where two fit equally well, it gives neither.
import { folded } from '../../document/values/text';
import type { MapField, MapFormat } from '../../model/config/map-fields';

interface Named {
  text: string;
  /** Its last name, without case and separators. */
  name: string;
  /** The last two, as `customer.name` is `customerName`. */
  longName: string;
  /** The words of the names before the last, within its list. */
  context: string[];
  depth: number;
  /** All up to its last `[*]`. */
  list: string;
}

const bare = (name: string): string => folded(name).replace(/[^\p{L}\p{N}]/gu, '');
const wordsOf = (name: string): string[] =>
  name
    .split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean)
    .map(folded);
const listsAround = (list: string): number => list.split('[*]').length - 1;

function named(text: string, isColumn = false): Named {
  const list = /^.*\[\*\]/s.exec(text)?.[0] ?? '';
  const namesIn = (path: string): string[] =>
    (path.match(/\['(?:[^'\\]|\\.)*'\]|[^./[\]*$@]+/g) ?? []).map((name) => name.replace(/^[\w-]+:/, ''));
  const names = isColumn ? [text] : namesIn(text);
  const own = isColumn ? names : namesIn(text.slice(list.length)).slice(Number(text.startsWith('/') && !list));
  const [name, longName] = [bare(names.at(-1) ?? ''), bare(names.slice(-2).join(''))];
  return { text, name, longName, context: own.slice(0, -1).flatMap(wordsOf), depth: own.length, list };
}

/** 0 if they do not go together. A name such as `id` says nothing unless what it belongs to fits too. */
function fit(target: Named, source: Named): number {
  const shared = target.context.filter((word) => source.context.includes(word)).length;
  if (target.name !== source.name) return target.name === source.longName || target.longName === source.name ? 90 : 0;
  const isVague = ['ID', 'NAME', 'TYPE', 'CODE', 'NUMBER', 'VALUE'].includes(target.name);
  if (isVague && shared === 0 && target.context.length + source.context.length > 0) return 0;
  return 100 + 10 * shared - Math.abs(target.depth - source.depth);
}

function bestFor(target: Named, sources: Named[]): Named | undefined {
  const [best, next] = sources
    .map((source) => ({ source, score: fit(target, source) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return best && best.score !== next?.score ? best.source : undefined;
}

/** `sourceFields` are those of a record. All fields of a list are paired within one list of the source. */
export function pairFields(fields: MapField[], format: MapFormat, sourceFields: string[]): MapField[] {
  const isParent = (field: string): boolean =>
    sourceFields.some((other) => other.startsWith(field) && /^(?:[.[]|\/(?!@))/.test(other.slice(field.length)));
  const byList = Map.groupBy(
    sourceFields.filter((field) => !isParent(field)).map((field) => named(field)),
    ({ list }) => list,
  );
  const targets = fields.map((field) => named(field.to ?? '', format === 'csv'));
  const paired = new Map<Named, Named>();
  const outside = byList.get('') ?? [];
  for (const [list, members] of Map.groupBy(targets, (target) => target.list)) {
    const depth = format === 'csv' ? 1 : listsAround(list);
    const count = (sources: Named[]): number => members.filter((target) => bestFor(target, sources)).length;
    const [inside = []] = [...byList]
      .flatMap(([other, sources]) => (listsAround(other) === depth && count(sources) > 0 ? [sources] : []))
      .sort((a, b) => count(b) - count(a));
    for (const target of members) {
      const isPlainList = target.text.endsWith('[*]');
      const source =
        bestFor(target, inside) ?? (target.name === 'ID' && !isPlainList ? undefined : bestFor(target, outside));
      if (source) paired.set(target, source);
    }
  }
  const hasRows = format === 'csv' && [...paired.values()].some(({ list }) => list);
  return fields.map((field, index) => {
    const to = hasRows ? `[*].${field.to}` : field.to;
    if (field.value !== undefined) return field;
    const { to: _to, ...rest } = field;
    return { to, from: paired.get(targets[index] as Named)?.text ?? '', ...rest };
  });
}
