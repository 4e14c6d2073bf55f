// SOAP and cXML say in the body of a reply whether the request succeeded.
import { readDocument } from '../../../../lib/document/document';
import { compileField, hitsOf, type Field } from '../../../../lib/document/field';

export interface XmlStatus {
  protocol: 'soap' | 'cxml';
  code: string;
  text: string;
}

const LONGEST_PART_HEAD = 2000;

const fields = (...paths: string[]): Field[] => paths.map((path) => compileField(path));

const PROTOCOLS = [
  {
    protocol: 'soap',
    marker: 'Fault',
    present: fields('/Envelope/Body/Fault'),
    code: fields('/Envelope/Body/Fault/faultcode', '/Envelope/Body/Fault/Code/Value'),
    text: fields('/Envelope/Body/Fault/faultstring', '/Envelope/Body/Fault/Reason/Text'),
  },
  {
    protocol: 'cxml',
    marker: '<cXML',
    present: fields('/cXML/Response/Status'),
    code: fields('/cXML/Response/Status/@code'),
    text: fields('/cXML/Response/Status/@text', '/cXML/Response/Status'),
  },
] as const;

/** A reply with attachments (MTOM) has its XML in the first of several MIME parts. */
function firstPartOf(payload: string | Buffer): string | Buffer {
  const head = /^\s*(--[^\r\n]+)\r\n[^]*?\r\n\r\n/.exec(payload.slice(0, LONGEST_PART_HEAD).toString());
  if (!head) return payload;
  const text = payload.toString();
  return text.slice(head[0].length, text.indexOf(`\r\n${head[1]}`, head[0].length));
}

/** The SOAP fault or cXML status in a reply. Only a reply that may hold one is parsed. */
export function xmlStatusIn(payload: unknown): XmlStatus | undefined {
  if (typeof payload !== 'string' && !Buffer.isBuffer(payload)) return undefined;
  const candidates = PROTOCOLS.filter(({ marker }) => payload.includes(marker));
  if (candidates.length === 0) return undefined;
  let document;
  try {
    document = readDocument(firstPartOf(payload));
  } catch {
    return undefined;
  }
  const subject = { document, headers: {}, msg: {} };
  const firstHits = (list: Field[]): unknown[] => list.flatMap((field) => hitsOf(field.locate(subject)).slice(0, 1));
  const read = (list: Field[]): string =>
    firstHits(list)
      .filter((hit) => typeof hit === 'string' && hit)
      .join(': ');
  const found = candidates.find(({ present }) => firstHits(present).length > 0);
  return found && { protocol: found.protocol, code: read(found.code), text: read(found.text) };
}
