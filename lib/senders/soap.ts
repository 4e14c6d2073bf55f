// SOAP 1.1 and 1.2. A request is answered in its own version. SOAP itself has no signature, so none is checked.
import type { XmlElement } from '../document/formats/xml-tree';
import type { Answer } from '../model/api/answer';
import { isAboutSecret, isSecretName } from '../model/records/secrets';
import type { Sender, SenderRequest } from './sender';
import { element, elementsAt, rootOf, sentenceIn, xmlAnswer } from './xml';

interface Version {
  namespace: string;
  contentType: string;
  fault(isCallers: boolean, reason: string): XmlElement[];
}

const SOAP_11: Version = {
  namespace: 'http://schemas.xmlsoap.org/soap/envelope/',
  contentType: 'text/xml',
  fault: (isCallers, reason) => [
    element('faultcode', {}, isCallers ? 'soap:Client' : 'soap:Server'),
    element('faultstring', {}, reason),
  ],
};

const SOAP_12: Version = {
  namespace: 'http://www.w3.org/2003/05/soap-envelope',
  contentType: 'application/soap+xml',
  fault: (isCallers, reason) => [
    element('soap:Code', {}, element('soap:Value', {}, isCallers ? 'soap:Sender' : 'soap:Receiver')),
    element('soap:Reason', {}, element('soap:Text', { 'xml:lang': 'en' }, reason)),
  ],
};

function versionOf(request: SenderRequest): Version {
  const envelope = rootOf(request, 'Envelope');
  if (!envelope) return request.header('content-type')?.includes(SOAP_12.contentType) ? SOAP_12 : SOAP_11;
  const prefix = envelope.name.slice(0, -':Envelope'.length);
  return envelope.attributes[prefix ? `xmlns:${prefix}` : 'xmlns'] === SOAP_12.namespace ? SOAP_12 : SOAP_11;
}

const contentOf = (answer: Answer, version: Version): XmlElement[] =>
  answer.statusCode < 300
    ? []
    : [element('soap:Fault', {}, ...version.fault(answer.statusCode < 500, sentenceIn(answer)))];

const BODY = /<(?:[\w.-]+:)?Body[\s/>]/;
const VALUE = /(<((?:[\w.-]+:)?([\w.-]+))(?:\s[^<>]*)?(?<!\/)>)[^<]*(?:<!\[CDATA\[[^]{0,4096}?\]\]>[^<]*)?(<\/\2\s*>)/g;
const ATTRIBUTE = /(?<=\s)((?!xmlns)(?:[\w.-]+:)?([\w.-]+)\s*=\s*)(?:"[^"<]*"|'[^'<]*')/g;

const isCredential = (name: string): boolean =>
  (isSecretName(name) || /sessionid$/i.test(name)) && !isAboutSecret(name);

/** In the body, a password or a session may be what the message is about. */
function withoutSecret(text: string): string {
  const body = BODY.exec(text)?.index ?? text.length;
  const header = text
    .slice(0, body)
    .replace(VALUE, (whole, start: string, _tag, name: string, end: string) =>
      isCredential(name) ? start + end : whole,
    )
    .replace(ATTRIBUTE, (whole, start: string, name: string) => (isCredential(name) ? `${start}""` : whole));
  return header + text.slice(body);
}

export const soap: Sender = {
  withoutSecret,
  // WS-Addressing
  deliveryId: (request) => elementsAt(rootOf(request, 'Envelope'), ['Header', 'MessageID'])[0]?.text,
  ackStatus: 200,
  phrase(answer, request) {
    const version = versionOf(request);
    const body = element('soap:Body', {}, ...contentOf(answer, version));
    return xmlAnswer(answer, version.contentType, element('soap:Envelope', { 'xmlns:soap': version.namespace }, body));
  },
};
