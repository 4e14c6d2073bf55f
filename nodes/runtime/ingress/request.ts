// The HTTP request behind a message, as a sender reads it.
import { payloadOf, readDocument, type Document } from '../../../lib/document/document';
import { ProblemError } from '../../../lib/model/problem';
import type { SenderRequest } from '../../../lib/senders/sender';
import type { Message } from '../node-red';
import { bodyOf } from './body';

export interface HttpRequest {
  headers: Record<string, unknown>;
  body?: unknown;
}

export function httpRequestOf({ req }: Message): HttpRequest | undefined {
  const request = req as Partial<HttpRequest> | undefined;
  return request?.headers ? (request as HttpRequest) : undefined;
}

/** The intake names what is wrong with a broken payload, so here it only counts as unreadable. */
function documentOf(msg: Message, limit: number): Document | undefined {
  try {
    const { payload, contentType, readProblem } = bodyOf(msg, limit);
    const isTooLarge = (typeof payload === 'string' || Buffer.isBuffer(payload)) && payload.length > limit;
    return readProblem || isTooLarge ? undefined : readDocument(payload, contentType);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Reads the request itself, whatever the flow has made of the payload since. */
export function senderRequestOf(req: HttpRequest, limit: number): SenderRequest {
  const { headers, body } = req;
  let read: { document: Document | undefined } | undefined;
  return {
    bytes: Buffer.isBuffer(body) ? body : Buffer.alloc(0),
    header: (name) => (typeof headers[name] === 'string' ? headers[name] : undefined),
    document: () => (read ??= { document: documentOf({ payload: body, req }, limit) }).document,
  };
}

/** The message's payload as text, if it is XML. */
export function xmlTextOf(msg: Message, request: SenderRequest, limit: number): string | undefined {
  const document = msg.payload === request.bytes ? request.document() : documentOf(msg, limit);
  return document?.kind === 'xml' ? (payloadOf(document) as string) : undefined;
}
