// Edits XML in its source text, so that quotes, entities, line ends and comments stay as the sender wrote them.
import { parseXml, type XmlPlace } from '../formats/xml';
import { escapeAttribute, escapeText, isDeclaration, localName, XmlElement } from '../formats/xml-tree';
import { OWN_TEXT, type EditableRecord, type FieldEdit, type Part, type Path } from './parts';

type Places = Map<XmlElement, XmlPlace>;

interface Splice {
  from: number;
  to: number;
  text: string;
}

const CDATA = '<![CDATA[';
/** What the parser has accepted between two tags: a comment, an instruction, or one of the two forms of text. */
const CONTENT = /<!--[^]*?-->|<\?[^]*?\?>|<!\[CDATA\[([^]*?)\]\]>|([^<]+)/g;

const elementsIn = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);

function partOf(element: XmlElement, path: Path): Part {
  const { text, hasElements } = element;
  const attributes = Object.entries(element.attributes).filter(([name]) => !isDeclaration(name));
  if (attributes.length === 0 && !hasElements) return { kind: 'value', path, value: text };
  const parts: Part[] = text || !hasElements ? [{ kind: 'value', path: [...path, OWN_TEXT], value: text }] : [];
  for (const [name, value] of attributes) parts.push({ kind: 'value', path: [...path, `@${name}`], value });
  for (const [name, namesakes] of Map.groupBy(elementsIn(element), ({ local }) => local)) {
    const items = namesakes.map((each, at) => partOf(each, [...path, name, ...(namesakes.length > 1 ? [at] : [])]));
    parts.push(...(items.length > 1 ? [{ kind: 'list' as const, path: [...path, name], parts: items }] : items));
  }
  return { kind: 'group', path, parts };
}

/** The deepest element on the path, and the rest of the path. */
function follow(element: XmlElement, path: Path): [XmlElement, Path] {
  const [name, index] = path;
  const isIndexed = typeof index === 'number';
  const child = elementsIn(element).filter(({ local }) => local === name)[isIndexed ? index : 0];
  return child ? follow(child, path.slice(isIndexed ? 2 : 1)) : [element, path];
}

function append({ name }: XmlElement, { content, isEmptyTag }: XmlPlace, text: string): Splice {
  const [from, to] = content;
  return isEmptyTag ? { from: from - '/>'.length, to, text: `>${text}</${name}>` } : { from: to, to, text };
}

/** The value takes the place of the element's first piece of text, in the same form, and the other pieces go. */
function setText(source: string, places: Places, element: XmlElement, value: string): Splice[] {
  const place = places.get(element) as XmlPlace;
  const inner = elementsIn(element).flatMap((child) => (places.get(child) as XmlPlace).whole);
  const bounds = [place.content[0], ...inner, place.content[1]];
  const splices: Splice[] = [];
  for (let gap = 0; gap < bounds.length; gap += 2) {
    const start = bounds[gap] as number;
    for (const { 0: whole, 1: literal, 2: plain, index } of source.slice(start, bounds[gap + 1]).matchAll(CONTENT)) {
      const piece = literal ?? plain;
      if (!piece?.trim()) continue;
      const from = start + index + (plain ? piece.length - piece.trimStart().length : 0);
      const to = plain ? from + piece.trim().length : from + whole.length;
      const text = plain || /\]\]>|\r/.test(value) ? escapeText(value) : `${CDATA}${value}]]>`;
      splices.push({ from, to, text: splices.length > 0 ? '' : text });
    }
  }
  return splices.length > 0 ? splices : [append(element, place, escapeText(value))];
}

function setAttribute(source: string, place: XmlPlace, name: string, value: string): Splice {
  const escaped = escapeAttribute(value);
  const found = place.attributes.get(name) ?? [...place.attributes].find(([each]) => localName(each) === name)?.[1];
  if (found) {
    const [from, to] = found;
    return { from, to, text: source[to] === "'" ? escaped.replaceAll("'", '&apos;') : escaped };
  }
  const end = place.content[0] - (place.isEmptyTag ? '/>' : '>').length;
  return { from: end, to: end, text: ` ${name}="${escaped}"` };
}

function newElement(prefix: string, [name, ...rest]: string[], value: string): string {
  const [next] = rest;
  if (next?.startsWith('@')) return `<${prefix}${name} ${next.slice(1)}="${escapeAttribute(value)}"/>`;
  return `<${prefix}${name}>${next ? newElement(prefix, rest, value) : escapeText(value)}</${prefix}${name}>`;
}

/** `adds`: the edit changes the tree, so the places of later edits have to be read anew. */
function splicesFor(source: string, [root, places]: Read, edit: FieldEdit): { splices: Splice[]; adds: boolean } {
  const value = String(edit.value ?? '');
  const [element, rest] = follow(root, edit.path.slice(1));
  const place = places.get(element) as XmlPlace;
  const names = rest.filter((key) => typeof key === 'string').filter((name) => name !== OWN_TEXT);
  const [name] = names;
  if (name === undefined) return { splices: setText(source, places, element, value), adds: false };
  if (name.startsWith('@')) return { splices: [setAttribute(source, place, name.slice(1), value)], adds: false };
  // A new element is in the namespace of the one before it, unless that one declares its own.
  const before = elementsIn(element).findLast(({ attributes }) => !Object.keys(attributes).some(isDeclaration));
  const { name: qualified, local } = before ?? element;
  return { splices: [append(element, place, newElement(qualified.slice(0, -local.length), names, value))], adds: true };
}

function spliced(source: string, splices: Splice[]): string {
  let text = '';
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    text += source.slice(copied, splice.from) + splice.text;
    copied = splice.to;
  }
  return text + source.slice(copied);
}

type Read = [XmlElement, Places];

function read(source: string): Read {
  const places: Places = new Map();
  return [parseXml(source, 0, places), places];
}

/** Each round adds to an element once at most, since a second addition may belong inside the first. */
function edited(source: string, tree: Read, edits: FieldEdit[]): string {
  const planned = edits.map((edit) => ({ edit, ...splicesFor(source, tree, edit) }));
  const isSetting = planned.some(({ adds }) => !adds);
  const taken = new Set<number | undefined>();
  const now: Splice[] = [];
  const later: FieldEdit[] = [];
  for (const { edit, splices, adds } of planned) {
    const at = splices[0]?.from;
    if (adds && (isSetting || taken.has(at))) later.push(edit);
    else now.push(...splices);
    taken.add(at);
  }
  const text = spliced(source, now);
  return later.length > 0 ? edited(text, read(text), later) : text;
}

export function editableXml(source: string): EditableRecord {
  const tree = read(source);
  const [root] = tree;
  return {
    format: 'xml',
    root: { kind: 'group', path: [], parts: [partOf(root, [root.local])] },
    textWith: (edits) => edited(source, tree, edits),
  };
}
