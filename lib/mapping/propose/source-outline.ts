import type { Document } from '../../document/document';
import { listFields } from '../../document/fields/outline';
import { XmlElement } from '../../document/formats/xml-tree';
import { repeats } from '../source/repeats';

/** Adds the paths of the elements that are items of a list. */
function findLists(element: XmlElement, parent: string, lists: Set<string>): void {
  const path = `${parent}/${element.local}`;
  if (!lists.has(path) && repeats(element)) lists.add(path);
  for (const child of element.children) if (child instanceof XmlElement) findLists(child, path, lists);
}

/** The fields of a record for a map's form. In XML, `[*]` marks the elements that repeat. */
export function sourceOutline(document: Document): { field: string; example: string }[] {
  const fields = listFields(document);
  if (document.kind !== 'xml') return fields;
  const lists = new Set<string>();
  findLists(document.root, '', lists);
  return fields.map(({ field, example }) => {
    const names = field.split('/');
    const marked = names.map((name, index) => (lists.has(names.slice(0, index + 1).join('/')) ? `${name}[*]` : name));
    return { field: marked.join('/'), example };
  });
}
