import { isDeclaration, localName, XmlAttribute, XmlElement } from '../formats/xml-tree';
import type { Level } from './field-syntax';

/**
 * Evaluates an XML search expression, in document order. The levels are the states of an NFA: `active` is the set of
 * levels that an element may match, as bits. So no element is visited twice, however many `//` there are.
 */
export function search(root: XmlElement, levels: Level[], attribute?: string): (XmlElement | XmlAttribute)[] {
  const found: (XmlElement | XmlAttribute)[] = [];
  const last = levels.length - 1;

  const collect = (element: XmlElement): void => {
    if (attribute === undefined) return void found.push(element);
    for (const [name, text] of Object.entries(element.attributes)) {
      if (localName(name) === attribute && !isDeclaration(name)) found.push(new XmlAttribute(element, text));
    }
  };

  const visit = (element: XmlElement, active: number): void => {
    let below = 0;
    for (let at = 0; active >> at !== 0; at++) {
      if (((active >> at) & 1) === 0) continue;
      const { name, anyDepth } = levels[at] as Level;
      if (anyDepth) below |= 1 << at;
      if (name !== element.local && name !== '*') continue;
      if (at === last) collect(element);
      else below |= 2 << at;
    }
    if (below === 0) return;
    for (const child of element.children) if (child instanceof XmlElement) visit(child, below);
  };

  visit(root, 1);
  return found;
}
