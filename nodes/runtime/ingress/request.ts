// The HTTP request behind a message, as a sender reads it.
import { payloadOf, readDocument, type Document } from '../../../lib/document/document';
import { ProblemError, type Problem } from '../../../lib/model/problems/problem';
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

interface Reading {
  document?: Document;
  problem?: Problem;
}

function read(msg: Message, limit: number): Reading {
  try {
    const { payload, contentType, readProblem } = bodyOf(msg, limit);
    const isTooLarge = (typeof payload === 'string' || Buffer.isBuffer(payload)) && payload.length > limit;
    return readProblem || isTooLarge ? { problem: readProblem } : { document: readDocument(payload, contentType) };
  } catch (error) {
    if (error instanceof ProblemError) return { problem: error.problem };
    throw error;
  }
}

/** Reads the request itself, whatever the flow has made of the payload since. */
export function senderRequestOf(req: HttpRequest, limit: number): SenderRequest {
  const { headers, body } = req;
  let reading: Reading | undefined;
  const readOnce = (): Reading => (reading ??= read({ payload: body, req }, limit));
  return {
    bytes: Buffer.isBuffer(body) ? body : Buffer.alloc(0),
    header: (name) => (typeof headers[name] === 'string' ? headers[name] : undefined),
    document: () => readOnce().document,
    readProblem: () => readOnce().problem,
  };
}

/** The message's payload as text, if it is XML. */
export function xmlTextOf(msg: Message, request: SenderRequest, limit: number): string | undefined {
  const document = msg.payload === request.bytes ? request.document() : read(msg, limit).document;
  return document?.kind === 'xml' ? (payloadOf(document) as string) : undefined;
}
