import { declarationsIn, detached, localName, writeXml, XmlElement } from '../../document/formats/xml-tree';
import { isLeftOut, valueAt, type Filled, type Shape } from './shape';

type Children = XmlElement['children'];

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const named = (children: Children, name: string): XmlElement[] =>
  children.filter((child) => child instanceof XmlElement && child.local === localName(name)) as XmlElement[];

/** Puts the elements of one name among the children, in the place of those that they are made from. */
function place(children: Children, name: string, shape: Shape, filled: Filled, kept: XmlElement[]): void {
  const put = (element: XmlElement | undefined, old: XmlElement | undefined): void => {
    if (element) children[old ? children.indexOf(old) : children.length] = element;
    else if (old) children.splice(children.indexOf(old), 1);
  };
  const { each } = shape;
  if (each) {
    const unused = new Set<unknown>(kept);
    for (const item of filled.lists?.get(each) ?? []) {
      const old = item.trail.find((element) => unused.delete(element)) as XmlElement | undefined;
      put(elementOf(name, each, item, old), old);
    }
  } else if (typeof shape.children.keys().next().value === 'number') {
    const positions = ([...shape.children] as [number, Shape][]).sort(([a], [b]) => a - b);
    // As in XPath, the first is 1.
    for (const [position, child] of positions)
      put(elementOf(name, child, filled, kept[position - 1]), kept[position - 1]);
  } else put(elementOf(name, shape, filled, kept[0]), kept[0]);
}

/** Undefined if it is left out: it has nothing in it, or only the attributes of a text that is left out. */
function elementOf(name: string, shape: Shape, filled: Filled, kept?: XmlElement): XmlElement | undefined {
  if (isLeftOut(shape, filled)) return undefined;
  const value = valueAt(shape, filled) as string | XmlElement | undefined;
  if (value === undefined && !kept && shape.field !== undefined && !shape.namesList) return undefined;
  const attributes = Object.assign(Object.create(null), kept?.attributes) as XmlElement['attributes'];
  let children: Children = kept?.children.slice() ?? [];
  if (typeof value === 'string') children = value ? [value] : [];
  else if (value) {
    Object.assign(attributes, value.attributes);
    children = value.children.map((child) => (child instanceof XmlElement ? detached(child) : child));
    for (const [key, uri] of Object.entries(declarationsIn(value))) if (key !== 'xmlns') attributes[key] = uri;
  }
  for (const [step, child] of shape.children as Map<string, Shape>) {
    if (!step.startsWith('@')) place(children, step, child, filled, kept ? named(children, step) : []);
    else if (isLeftOut(child, filled)) Reflect.deleteProperty(attributes, step.slice(1));
    else if (valueAt(child, filled) !== undefined) attributes[step.slice(1)] = valueAt(child, filled) as string;
  }
  const isEmpty = value === undefined && !kept && children.length === 0 && Object.keys(attributes).length === 0;
  return isEmpty ? undefined : new XmlElement(kept?.local === localName(name) ? kept.name : name, attributes, children);
}

export function writeXmlTarget(top: Shape, filled: Filled, kept: XmlElement | undefined): string {
  const [name, shape] = (top.children.entries().next().value ?? [kept?.name, top]) as [string, Shape];
  return DECLARATION + writeXml(elementOf(name, shape, filled, kept) ?? new XmlElement(name, {}, []));
}
