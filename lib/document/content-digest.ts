// A digest of what a payload says, whatever its spelling: the order of fields and attributes, XML's prefixes, comments
// and indentation, and Unicode's composed or decomposed letters.
import { hash } from 'node:crypto';
import { isObject } from '../model/objects';
import type { Document } from './document';
import { declarationsIn, isDeclaration, localName, XmlElement } from './formats/xml-tree';

const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

function expandedName(element: XmlElement, name: string, isAttribute: boolean): string {
  const colon = name.indexOf(':');
  const declaration = colon > 0 ? `xmlns:${name.slice(0, colon)}` : isAttribute ? '' : 'xmlns';
  return `${declarationsIn(element)[declaration] ?? name.slice(0, Math.max(colon, 0))} ${localName(name)}`;
}

function canonicalXml(element: XmlElement): unknown {
  const attributes = Object.entries(element.attributes)
    .filter(([name]) => !isDeclaration(name))
    .map(([name, value]): [string, string] => [expandedName(element, name, true), value]);
  const content: unknown[] = [];
  let text = '';
  for (const child of element.children) {
    if (typeof child === 'string') text += child;
    if (!(child instanceof XmlElement)) continue;
    content.push(text.trim() && text, canonicalXml(child));
    text = '';
  }
  content.push(content.length > 0 ? text.trim() && text : text);
  return [expandedName(element, element.name, false), attributes.sort(byName), content];
}

function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join()}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? '';
  const fields = Object.entries(value).sort(byName);
  return `{${fields.map(([name, each]) => `${JSON.stringify(name)}:${canonicalJson(each)}`).join()}}`;
}

export const shortDigest = (data: string | Uint8Array): string => hash('sha256', data, 'base64url').slice(0, 22);

/** The document must hold nothing but what JSON does. */
export function contentDigest(document: Document): string {
  const text =
    document.kind === 'xml' ? `<${JSON.stringify(canonicalXml(document.root))}` : canonicalJson(document.value);
  return shortDigest(text.normalize());
}
