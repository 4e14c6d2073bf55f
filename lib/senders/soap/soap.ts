// SOAP 1.1 and 1.2. With a secret, a request has to show it as its WS-Security password.
import type { XmlElement } from '../../document/formats/xml-tree';
import { excerpt, problem, type Problem } from '../../model/problems/problem';
import { namesReadBy } from '../names-read';
import type { Sender, SenderRequest } from '../sender';
import { elementsAt, readCauseOf, rootOf } from '../xml';
import { envelopeAnswer } from './answers';
import { ADDRESSING, attributeOf, headerBlock, headerBlocksOf, namespaceOf, SOAP_11, SOAP_12 } from './envelope';
import { nonceIdOf, passwordProblem, withoutSecret } from './security';

const BEGINS_AS_ENVELOPE = /^[\s\xef\xbb\xbf]*<[^]*Envelope/;

function envelopeProblem(request: SenderRequest, isUnderstood: (block: XmlElement) => boolean): Problem | undefined {
  const envelope = rootOf(request, 'Envelope');
  if (envelope && ![SOAP_11, SOAP_12].includes(namespaceOf(envelope))) return problem('data', 'soap-version-unknown');
  if (elementsAt(envelope, ['Body']).length !== 1) return problem('data', 'not-soap', {}, readCauseOf(request));
  const unknown = headerBlocksOf(request).find(
    (block) => /^(?:1|true)$/.test(attributeOf(block, 'mustUnderstand') ?? '') && !isUnderstood(block),
  );
  return unknown && problem('data', 'header-not-understood', { name: excerpt(unknown.local, 60) });
}

const isBrokenEnvelope = (request: SenderRequest): boolean =>
  request.readProblem() !== undefined && BEGINS_AS_ENVELOPE.test(request.bytes.toString('latin1', 0, 1024));

export function soap(settings: Record<string, unknown>, isChecked: boolean): Sender {
  const { rules, key, version, deliveryId, searchFields, value } = settings;
  const read = namesReadBy([rules, key, version, deliveryId, searchFields, value]);
  const isUnderstood = (block: XmlElement): boolean =>
    block.local === 'Security' || ADDRESSING.includes(namespaceOf(block)) || read.has(block.local);
  return {
    // Where no password has to be read from it, a broken envelope is kept as a case.
    inspect: (request) =>
      !isChecked && isBrokenEnvelope(request) ? undefined : envelopeProblem(request, isUnderstood),
    ...(isChecked && { verify: passwordProblem }),
    withoutSecret,
    deliveryId: (request) => headerBlock(request, 'MessageID')?.text || (isChecked ? nonceIdOf(request) : undefined),
    ackStatus: 200,
    phrase: (answer, request) => envelopeAnswer(answer, request),
  };
}
