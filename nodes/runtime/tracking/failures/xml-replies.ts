// SOAP and cXML say in the body of a reply whether the request succeeded.
import { readDocument, type Document } from '../../../../lib/document/document';
import { compileField, hitsOf, type Field } from '../../../../lib/document/fields/field';

export interface XmlStatus {
  protocol: 'soap' | 'cxml';
  code: string;
  text: string;
}

const fields = (...paths: string[]): Field[] => paths.map((path) => compileField(path));

const PROTOCOLS = [
  {
    protocol: 'soap',
    present: fields('/Envelope/Body/Fault'),
    code: fields('/Envelope/Body/Fault/faultcode', '/Envelope/Body/Fault/Code/Value'),
    text: fields('/Envelope/Body/Fault/faultstring', '/Envelope/Body/Fault/Reason/Text'),
  },
  {
    protocol: 'cxml',
    present: fields('/cXML/Response/Status'),
    code: fields('/cXML/Response/Status/@code'),
    text: fields('/cXML/Response/Status/@text', '/cXML/Response/Status'),
  },
] as const;

const ROOT = /<((?:[\w.-]{1,40}:)?Envelope|cXML)[\s>]/;
const MARKER = /Envelope|<cXML/;
const FAILURE = /<(?:[\w.-]{1,40}:)?Fault[\s>]|<Status\s[^>]{0,500}code\s*=\s*["'](?!2)/;
/** What servers leave in a fault's text, and XML forbids: references to control characters, those, and a bare `&`. */
const FORBIDDEN =
  /&#(?:x0*1?[\da-f]|0*(?:[12]?\d|3[01]));|(?![\t\n\r])\p{Cc}|(&)(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);)/giu;

function parsed(text: string | Buffer): Document | undefined {
  try {
    return readDocument(text, undefined, 'xml');
  } catch {
    return undefined;
  }
}

function statusIn(document: Document): XmlStatus | undefined {
  const subject = { document, headers: {}, msg: {} };
  const firstHits = (list: Field[]): unknown[] => list.flatMap((field) => hitsOf(field.locate(subject)).slice(0, 1));
  const read = (list: Field[]): string =>
    firstHits(list)
      .filter((hit) => typeof hit === 'string' && hit)
      .join(': ');
  const found = PROTOCOLS.find(({ present }) => firstHits(present).length > 0);
  return found && { protocol: found.protocol, code: read(found.code), text: read(found.text) };
}

/**
 * The SOAP fault or cXML status in a reply, also behind a warning or among attachments (MTOM). Only a reply that may
 * tell of a failure is parsed.
 */
export function xmlStatusIn(payload: unknown): XmlStatus | 'unreadable' | undefined {
  if (typeof payload !== 'string' && !Buffer.isBuffer(payload)) return undefined;
  // Without its zero bytes, the markup of UTF-16 reads like that of UTF-8.
  const text = payload.toString().replaceAll('\0', '');
  const root = MARKER.test(text) && !/^\s*[[{]\s*[[{"]/.test(text) ? ROOT.exec(text) : null;
  if (!root) return undefined;
  const closing = text.lastIndexOf(`</${root[1]}`);
  if (closing === -1) return parsed(payload) ? undefined : 'unreadable';
  if (!FAILURE.test(text)) return undefined;
  const envelope = `${text.slice(root.index, closing)}</${root[1]}>`;
  const document = parsed(payload) ?? parsed(envelope.replace(FORBIDDEN, (_, bare?: string) => (bare ? '&amp;' : ' ')));
  return document ? statusIn(document) : 'unreadable';
}
