// cXML, as procurement networks send it. Its secret travels in the document, and its answer is a document too.
import { randomUUID } from 'node:crypto';
import { problem } from '../model/problems/problem';
import type { Sender } from './sender';
import { anyEqual } from './signature';
import { element, elementsAt, rootOf, sentenceIn, xmlAnswer } from './xml';

const DOCTYPE = '<!DOCTYPE cXML SYSTEM "http://xml.cxml.org/schemas/cXML/1.2.014/cXML.dtd">\n';
const SHARED_SECRET = /(<((?:[\w.-]+:)?SharedSecret)(?:\s[^<>]*)?(?<!\/)>)[^]*?(<\/\2\s*>)/g;

/** A client gives up after a cXML status in the 400s, and tries again after one in the 500s. */
function statusFor(httpStatus: number): { code: string; text: string } {
  if (httpStatus < 300) return { code: '200', text: 'OK' };
  if (httpStatus === 401) return { code: '401', text: 'Unauthorized' };
  return httpStatus < 500 ? { code: '406', text: 'Not Acceptable' } : { code: '500', text: 'Internal Server Error' };
}

export const cxml: Sender = {
  verify(request, secrets) {
    const root = rootOf(request, 'cXML');
    if (!root) {
      const cause = request.readProblem();
      // Its further causes quote the document, and so perhaps the secret.
      return problem('data', 'not-cxml', {}, cause && [{ ...cause, because: undefined }]);
    }
    const given = elementsAt(root, ['Header', 'Sender', 'Credential', 'SharedSecret']).map(({ text }) => text);
    return anyEqual(given, secrets) ? undefined : problem('data', 'shared-secret-wrong');
  },
  withoutSecret: (text) => text.replace(SHARED_SECRET, '$1$3'),
  deliveryId: (request) => rootOf(request, 'cXML')?.attributes.payloadID,
  ackStatus: 200,
  phrase(answer) {
    const detail = answer.statusCode < 300 ? [] : [sentenceIn(answer)];
    const response = element('Response', {}, element('Status', statusFor(answer.statusCode), ...detail));
    // cXML wants an offset in place of the Z.
    const timestamp = `${new Date().toISOString().slice(0, 19)}+00:00`;
    const root = element('cXML', { payloadID: `${randomUUID()}@dispatch`, timestamp, 'xml:lang': 'en' }, response);
    return xmlAnswer(answer, 'text/xml', root, DOCTYPE);
  },
};
