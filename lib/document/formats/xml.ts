// Reads XML text into a tree. Nothing outside the text is ever opened.
import { SaxesParser } from 'saxes';
import { excerpt, messageOf, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { MAX_DEPTH, tooDeep } from '../limits';
import { positionIn } from '../values/text';
import { XmlElement, type XmlAttributes } from './xml-tree';

type Span = [from: number, to: number];

/** Where an element is in its source text. */
export interface XmlPlace {
  whole: Span;
  content: Span;
  isEmptyTag: boolean;
  /** Of each value, without its quotes. */
  attributes: Map<string, Span>;
}

const COMMENT_OR_ENTITY = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s%<"']+)\s+(?:"([^"<]*)"|'([^'<]*)')/g;
const REFERENCE = /&(?:#x([\da-fA-F]{1,5})|#(\d{1,6})|(amp|lt|gt|quot|apos));/g;
const LITERAL_OR_BARE_AMPERSAND =
  /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<\?[^]*?(?:\?>|$)|<!DOCTYPE[^>]*|&(?![^\s&<;"']+(?:;|$))/g;
const MAX_ENTITY_TEXT = 1_000_000;
const NO_ATTRIBUTES: XmlAttributes = Object.freeze(Object.create(null) as XmlAttributes);

/** The parser allocates an attribute map for each element. Even an empty one is larger than the rest of the element. */
function sharedIfEmpty(attributes: XmlAttributes): XmlAttributes {
  for (const name in attributes) if (name) return attributes;
  return NO_ATTRIBUTES;
}

/** Defines the entities that stand for plain text. Those that hold markup or other entities stay unknown. */
function defineEntities(doctype: string, entities: Record<string, string>): void {
  let expanded = 0;
  for (const [, name, doubleQuoted, singleQuoted] of doctype.matchAll(COMMENT_OR_ENTITY)) {
    const literal = doubleQuoted ?? singleQuoted ?? '';
    if (!name || name in entities || literal.replace(REFERENCE, '').includes('&')) continue;
    const text = literal.replace(REFERENCE, (_, hex?: string, decimal?: string, predefined?: string) =>
      predefined ? (entities[predefined] ?? '') : String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal)),
    );
    Object.defineProperty(entities, name, {
      get: () => {
        expanded += text.length;
        if (expanded <= MAX_ENTITY_TEXT) return text;
        throw new ProblemError(problem('data', 'xml-entities-too-large', { limit: MAX_ENTITY_TEXT }));
      },
    });
  }
}

function causeOf(error: unknown, before: string): Problem {
  const detail = messageOf(error).replace(/^\d+:\d+: |\.$/g, '');
  const from = (char: string): string => excerpt(before.slice(before.lastIndexOf(char)), 60);
  if (detail === 'undefined entity') return problem('data', 'xml-unknown-entity', { text: from('&') });
  if (detail === 'unexpected close tag') return problem('data', 'xml-wrong-closing-tag', { text: from('<') });
  if (detail.startsWith('unclosed tag')) return problem('data', 'ends-early');
  return before.trim() ? problem('data', 'parser-says', { detail: excerpt(detail) }) : problem('data', 'empty-body');
}

/** The parser takes all that follows a bare & for an entity's name, and so notices it late or not at all. */
function bareAmpersandIn(text: string): number | undefined {
  for (const { 0: found, index } of text.matchAll(LITERAL_OR_BARE_AMPERSAND)) if (found === '&') return index;
  return undefined;
}

function brokenXml(text: string, end: number, isAtEnd: boolean, error: unknown): ProblemError {
  const before = text.slice(0, end);
  const ampersand = bareAmpersandIn(before);
  const cause = ampersand === undefined ? causeOf(error, before) : problem('data', 'xml-bare-ampersand');
  const position = positionIn(text, ampersand ?? (isAtEnd ? end : end - 1));
  return new ProblemError(problem('data', 'broken-xml', position, [cause]));
}

/** Reads the XML that begins at `start`. Positions in errors count from the beginning of the text, as do `places`. */
export const parseXml = (text: string, start = 0, places?: Map<XmlElement, XmlPlace>): XmlElement =>
  parseXmlInPieces(text, start, Infinity, places).next().value as XmlElement;

/** Yields nothing after each piece of that length but the last, and then the root. */
export function* parseXmlInPieces(
  text: string,
  start: number,
  length: number,
  places?: Map<XmlElement, XmlPlace>,
): Generator<XmlElement | undefined> {
  // Prefixes are ignored by fields, so resolving them would only cost time.
  const parser = new SaxesParser({ xmlns: false });
  let root: XmlElement | undefined;
  let open: XmlElement | undefined;
  let depth = 0;
  const addText = (content: string): void => void open?.children.push(content);
  const tagSpan = (): Span => [text.lastIndexOf('<', start + parser.position - 1), start + parser.position];
  let values = new Map<string, Span>();
  if (places) {
    parser.on('attribute', ({ name }) => {
      const quote = start + parser.position - 1;
      values.set(name, [text.lastIndexOf(text.charAt(quote), quote - 1) + 1, quote]);
    });
  }
  parser.on('opentag', ({ name, attributes, isSelfClosing }) => {
    if (++depth > MAX_DEPTH) throw tooDeep();
    const element = new XmlElement(name, sharedIfEmpty(attributes), [], open);
    open?.children.push(element);
    root ??= element;
    open = element;
    if (!places) return;
    const whole = tagSpan();
    places.set(element, { whole, content: [whole[1], whole[1]], isEmptyTag: isSelfClosing, attributes: values });
    values = new Map();
  });
  parser.on('closetag', () => {
    depth--;
    const place = open && places?.get(open);
    if (place && !place.isEmptyTag) [place.content[1], place.whole[1]] = tagSpan();
    open = open?.parent;
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('comment', (comment) => open?.children.push({ markup: `<!--${comment}-->` }));
  parser.on('processinginstruction', ({ target, body }) => open?.children.push({ markup: `<?${target} ${body}?>` }));
  parser.on('doctype', (doctype) => defineEntities(doctype, parser.ENTITIES));

  let written = false;
  try {
    for (let at = start; at < text.length; at += length) {
      if (at > start) yield undefined;
      parser.write(text.slice(at, at + length));
    }
    written = true;
    parser.close();
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    throw brokenXml(text, written ? text.length : start + parser.position, written, error);
  }
  // The parser refuses a document without a root.
  yield root;
}
