// What tells one kind of sender from another.
import type { Document } from '../document/document';
import type { Answer } from '../model/api/answer';
import { isJsonObject } from '../model/objects';
import type { Problem } from '../model/problems/problem';

export interface SenderRequest {
  /** The body as it came over the wire. */
  bytes: Buffer;
  header(name: string): string | undefined;
  /** The parsed body, unless it is broken. */
  document(): Document | undefined;
  /** Why there is no `document`. */
  readProblem(): Problem | undefined;
}

export interface Sender {
  /** The headers that may hold its signature. They are not stored, since with the body they allow a replay. */
  signatureHeaders?: string[];
  /** Returns why the request does not prove to come from someone who knows one of the secrets. */
  verify?(request: SenderRequest, secrets: string[]): Problem | undefined;
  /** The answer to a test call that the sender does not sign. It must reveal and change nothing. */
  unsignedHandshake?(request: SenderRequest): Answer | undefined;
  /** The answer to a verified request that is no message. */
  handshake?(request: SenderRequest): Answer | undefined;
  deliveryId?(request: SenderRequest): string | undefined;
  /** It never gives two messages one id, so a repeat is a duplicate even if its content differs. */
  vouchesForIds?: true;
  /** The milliseconds after which it takes silence for a failure. */
  deadline?: number;
  /** The status that it needs for a stored message, if 202 will not do. */
  ackStatus?: number;
  /** Puts an answer into the form that it reads. */
  phrase?(answer: Answer, request: SenderRequest): Answer;
  /** For a sender whose secret travels in the body: that text without it. */
  withoutSecret?(text: string): string;
}

export const EMPTY_OK: Answer = { statusCode: 200, body: '' };

/** A text at the top level of a JSON body. */
export function textField(request: SenderRequest, name: string): string | undefined {
  const document = request.document();
  const value = document?.kind === 'json' && isJsonObject(document.value) ? document.value[name] : undefined;
  return typeof value === 'string' ? value : undefined;
}
