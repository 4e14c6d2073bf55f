// Keeps a search such as `//Discount` from giving one line's value to another.
import { elementOf, XmlElement } from '../../document/formats/xml-tree';

type ByItem = Map<XmlElement | undefined, unknown[]>;

const NONE: unknown[] = [];
/** For a search's hits, and each kind of item. Every line asks about the same hits. */
const sorted = new WeakMap<unknown[], Map<string, ByItem>>();

const kindOf = ({ local, parent }: XmlElement): string => `${parent?.local}/${local}`;

function itemAround(hit: unknown, kind: string): XmlElement | undefined {
  let element = elementOf(hit);
  while (element && kindOf(element) !== kind) element = element.parent;
  return element;
}

/** The hits within the item or, if it has none, those outside all items of its kind. */
export function ofOwnItem(hits: unknown[], item: unknown): unknown[] {
  if (!(item instanceof XmlElement) || hits.length === 0) return hits;
  const kind = kindOf(item);
  const kinds = sorted.get(hits) ?? new Map<string, ByItem>();
  const byItem = kinds.get(kind) ?? Map.groupBy(hits, (hit) => itemAround(hit, kind));
  sorted.set(hits, kinds.set(kind, byItem));
  return byItem.get(item) ?? byItem.get(undefined) ?? NONE;
}
