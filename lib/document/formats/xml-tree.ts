// The XML tree and its serialiser. Elements are shared between documents, so none is changed once
// its document is complete.

/** A comment or processing instruction, kept as it was written. */
export interface XmlMarkup {
  markup: string;
}

export type XmlAttributes = Record<string, string>;

export function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function isDeclaration(attribute: string): boolean {
  return attribute === 'xmlns' || attribute.startsWith('xmlns:');
}

export class XmlElement {
  readonly local: string;

  constructor(
    readonly name: string,
    readonly attributes: XmlAttributes,
    readonly children: (XmlElement | XmlMarkup | string)[],
    readonly parent?: XmlElement,
  ) {
    this.local = localName(name);
  }

  /** Its own text, trimmed, without that of its child elements. */
  get text(): string {
    let text = '';
    for (const child of this.children) if (typeof child === 'string') text += child;
    return text.trim();
  }

  get hasElements(): boolean {
    return this.children.some((child) => child instanceof XmlElement);
  }
}

export class XmlAttribute {
  constructor(
    readonly owner: XmlElement,
    readonly text: string,
  ) {}
}

/** The element that a hit stands for where a whole element is needed: an attribute stands for its owner. */
export function elementOf(hit: unknown): XmlElement | undefined {
  if (hit instanceof XmlAttribute) return hit.owner;
  return hit instanceof XmlElement ? hit : undefined;
}

const scopes = new WeakMap<XmlElement, XmlAttributes>();

/** The namespace declarations in force inside the element. */
export function declarationsIn(element: XmlElement | undefined): XmlAttributes {
  if (!element) return {};
  let scope = scopes.get(element);
  if (!scope) {
    const own = Object.entries(element.attributes).filter(([name]) => isDeclaration(name));
    const inherited = declarationsIn(element.parent);
    scope = own.length > 0 ? { ...inherited, ...Object.fromEntries(own) } : inherited;
    scopes.set(element, scope);
  }
  return scope;
}

/** A shallow copy without a parent, with the namespace declarations that it inherited. The copy may be changed. */
export function detached(element: XmlElement): XmlElement {
  const attributes = { ...declarationsIn(element.parent), ...element.attributes };
  return new XmlElement(element.name, attributes, element.children.slice());
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escape = (char: string): string => ESCAPES[char] ?? `&#${char.charCodeAt(0)};`;

export const escapeText = (text: string): string => text.replace(/[&<>\r]/g, escape);
export const escapeAttribute = (text: string): string => text.replace(/[&<"\t\n\r]/g, escape);

export function writeXml({ name, attributes, children }: XmlElement): string {
  let text = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) text += ` ${key}="${escapeAttribute(value)}"`;
  if (children.length === 0) return `${text}/>`;
  text += '>';
  for (const child of children) {
    if (typeof child === 'string') text += escapeText(child);
    else text += child instanceof XmlElement ? writeXml(child) : child.markup;
  }
  return `${text}</${name}>`;
}
