// Detects whether a payload is JSON, XML or neither, then decodes and parses it.
import { getEncoding } from 'encoding-sniffer/sniffer';
import { problem, ProblemError } from '../model/problem';
import { parseJson } from './json';
import { positionIn } from './text';
import { parseXml } from './xml';
import { writeXml, type XmlElement } from './xml-tree';

export type Document =
  | { kind: 'json'; value: unknown }
  /** `text` is the source. It is left out once a transform has changed the tree. */
  | { kind: 'xml'; root: XmlElement; text?: string }
  /** Plain text, a binary Buffer, or nothing. */
  | { kind: 'other'; value: unknown };

type Format = 'json' | 'xml';

/** How much of a text's beginning is looked at to tell its format. */
const HEAD = 1024;
// More than a first bracket is asked for, so that "[INFO] started", "{name}" and "<3" remain ordinary text.
const JSON_START =
  /^[[\s]*(?:$|\{\s*(?:["'“„}]|\/[/*]|\w+\s*:|$))|^\[[[\s]*(?:["']|\]\s*[\],]|(?:-?[\d.]+|true|false|null)\s*(?:,|$))/;
/** JSON behind comment lines or in a Markdown fence is reported as broken. As text, it would silently match no rule. */
const WRAPPED_JSON = /^(?:(?:\/\/|\/\*|#|```)[^\n]*\n\s*)+[[\s]*\{\s*"/;
const XML_START = /^<(?:[?!]|[\p{L}_][\p{L}\p{N}_.:-]*(?:\s|\/?>|$))/u;
const HTML_START = /^<(?:!doctype\s+)?html[\s>]/i;
const UTF8 = new TextDecoder('utf-8', { fatal: true });
const DECLARED_ENCODING = /^(<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i;

function declaredFormat(contentType: string): Format | undefined {
  return /^[^;]*[/+](json|xml)\s*(?:;|$)/.exec(contentType)?.[1] as Format | undefined;
}

function sniffedFormat(head: string, contentType: string): Format | undefined {
  if (head && JSON_START.test(head)) return 'json';
  const isHtml = contentType.startsWith('text/html') || HTML_START.test(head);
  return XML_START.test(head) && !isHtml ? 'xml' : undefined;
}

function readText(original: string, contentType: string): Document {
  const text = original.trimStart();
  const start = original.length - text.length;
  const declared = declaredFormat(contentType);
  const format = text[0] === '<' ? 'xml' : text[0] === '{' || text[0] === '[' ? 'json' : declared;
  if (!format && WRAPPED_JSON.test(text.slice(0, HEAD))) return { kind: 'json', value: parseJson(original, start) };
  if (!format) return { kind: 'other', value: original };
  try {
    if (format === 'json') return { kind: 'json', value: parseJson(original, start) };
    return { kind: 'xml', root: parseXml(original, start), text };
  } catch (error) {
    if (declared ?? sniffedFormat(text.slice(0, HEAD), contentType)) throw error;
    return { kind: 'other', value: original };
  }
}

function encodingOf(bytes: Buffer, contentType: string): string {
  // The sniffer is shown an XML declaration or a byte order mark only: it would also believe a quoted <meta charset>.
  const declaration = /^(\s*)<\0?\?[^>]*>/.exec(bytes.toString('latin1', 0, HEAD));
  const shown = declaration ? bytes.subarray(declaration[1]?.length, declaration[0].length) : bytes.subarray(0, 6);
  const transportLayerEncodingLabel = /;\s*charset\s*=\s*["']?([\w.:-]+)/.exec(contentType)?.[1];
  return getEncoding(shown, { transportLayerEncodingLabel, defaultEncoding: 'UTF-8' });
}

function decode(bytes: Buffer, encoding: string): string | undefined {
  try {
    return (encoding === 'UTF-8' ? UTF8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

function undecodable(bytes: Buffer, encoding: string): ProblemError {
  const text = decode(Buffer.alloc(0), encoding) === undefined ? '' : new TextDecoder(encoding).decode(bytes);
  const position = positionIn(text, Math.max(0, text.indexOf('\ufffd')));
  return new ProblemError(problem('data', 'undecodable', { encoding: encoding.toUpperCase(), ...position }));
}

function readBytes(bytes: Buffer, contentType: string): Document {
  const encoding = encodingOf(bytes, contentType);
  const isText = contentType.startsWith('text/');
  const text = decode(bytes, encoding);
  if (text === undefined) {
    const head = new TextDecoder().decode(bytes.subarray(0, HEAD)).trimStart();
    if (isText || declaredFormat(contentType) || sniffedFormat(head, contentType)) throw undecodable(bytes, encoding);
    return { kind: 'other', value: bytes };
  }
  const document = readText(text, contentType);
  return document.kind === 'other' && !isText ? { kind: 'other', value: bytes } : document;
}

/** Objects are taken as they are, without a copy. Text and bytes that hold JSON or XML are read as such. */
export function readDocument(payload: unknown, contentType = ''): Document {
  if (typeof payload === 'string') return readText(payload, contentType.trim().toLowerCase());
  if (payload instanceof Uint8Array) {
    const bytes = Buffer.isBuffer(payload) ? payload : Buffer.from(payload.buffer, payload.byteOffset, payload.length);
    return readBytes(bytes, contentType.trim().toLowerCase());
  }
  return { kind: payload === undefined ? 'other' : 'json', value: payload };
}

/** The payload that a route gets. XML is sent on as UTF-8, so its declaration must not name another encoding. */
export function payloadOf(document: Document): unknown {
  if (document.kind !== 'xml') return document.value;
  return document.text?.replace(DECLARED_ENCODING, '$1UTF-8') ?? writeXml(document.root);
}
