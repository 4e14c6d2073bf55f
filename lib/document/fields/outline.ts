// Lists the fields of a document, for the field picker and for proposing rules.
import { excerpt } from '../../model/problems/problem';
import type { Document } from '../document';
import { isDeclaration, localName, XmlElement } from '../formats/xml-tree';
import { textOf } from '../values/text';
import { checkField } from './field-syntax';
import { pathTo } from './path-syntax';

const MAX_FIELDS = 1000;
const MAX_VISITS = 50_000;
const MAX_LEVELS = 30;

/** In document order, each with the first value found there. Objects and parent elements have no example. */
export function listFields(document: Document): { field: string; example: string }[] {
  const examples = new Map<string, string>();
  let visits = 0;
  const isFull = (): boolean => examples.size >= MAX_FIELDS || visits >= MAX_VISITS;

  const add = (field: string, example = ''): void => {
    visits++;
    if (!examples.get(field)) examples.set(field, excerpt(example, 80));
  };

  const visitValue = (value: unknown, path: string, level: number): void => {
    const text = textOf(value);
    const isLeaf = typeof value !== 'object' || value === null || value instanceof Uint8Array || text !== undefined;
    if (path !== '$' || text !== undefined) add(path, text);
    if (isLeaf || level >= MAX_LEVELS) return;
    const isList = Array.isArray(value);
    for (const key of isList ? value.keys() : Object.keys(value)) {
      if (isFull()) return;
      const item = (value as Record<string, unknown>)[key];
      if (!isList) visitValue(item, pathTo(path, String(key)), level + 1);
      else if (typeof item === 'object' && item !== null) visitValue(item, `${path}[*]`, level + 1);
      else add(path, textOf(item));
    }
  };

  const visitElement = (element: XmlElement, parent: string, level: number): void => {
    const path = `${parent}/${element.local}`;
    add(path, element.text);
    for (const [name, value] of Object.entries(element.attributes)) {
      if (!isDeclaration(name) && !isFull()) add(`${path}/@${localName(name)}`, value);
    }
    for (const child of element.children) {
      if (child instanceof XmlElement && level < MAX_LEVELS && !isFull()) visitElement(child, path, level + 1);
    }
  };

  if (document.kind === 'xml') visitElement(document.root, '', 1);
  else visitValue(document.value, '$', 0);
  return [...examples].filter(([field]) => !checkField(field)).map(([field, example]) => ({ field, example }));
}
