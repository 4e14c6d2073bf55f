// A field's values, each in the place of its item, so that two lists can be paired.
import { hitsOf, type Subject } from '../../document/fields/field';
import { elementOf, XmlElement } from '../../document/formats/xml-tree';
import { itemsOf } from './items';
import { repeats } from './repeats';
import type { SourceField } from './source-field';

const orGap = (located: unknown[]): unknown[] => (located.length > 0 ? hitsOf(located) : [undefined]);

function repeatingAround(hit: unknown): XmlElement | undefined {
  let element = elementOf(hit);
  while (element && !repeats(element)) element = element.parent;
  return element;
}

function inXml(located: unknown[]): unknown[] {
  const byItem = Map.groupBy(located, repeatingAround);
  if (byItem.has(undefined)) return hitsOf(located);
  const names = new Map([...byItem.keys()].map((item) => [item?.parent, item?.local]));
  return [...names]
    .flatMap(([parent, name]) =>
      parent?.children.filter((child) => child instanceof XmlElement && child.local === name),
    )
    .flatMap((item) => orGap(byItem.get(item as XmlElement) ?? []));
}

/** An item without a value gives undefined. */
export function valuesByItem(field: SourceField, subject: Subject): unknown[] {
  if (field.form === 'search') return inXml(field.field.locate(subject));
  const length = field.steps.findLastIndex(({ selects }) => selects !== 'one') + 1;
  if (length === 0) return hitsOf(field.field.locate(subject));
  const items = itemsOf({ field, length }, [field.top(subject)]) ?? [];
  return items.flatMap((trail) => orGap(field.rest(length, trail.at(-1))));
}
