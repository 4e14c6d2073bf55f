// A reply's body is read like an intake's: unpacked, decoded by its charset, and parsed with long numbers kept.
import { isUtf8 } from 'node:buffer';
import { payloadOf, readDocument } from '../document/document';
import { unpack } from '../intake/compression';
import { tooLarge } from '../intake/limits';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import type { HttpReply } from './exchange';

export interface ReadReply {
  status: number;
  headers: Record<string, unknown>;
  payload: unknown;
  /** The payload is a text that JSON has held. */
  isParsed: boolean;
  /** Why it is not what the reply says it is. */
  unreadable?: Problem;
}

export function readReply({ status, headers: all, bytes }: HttpReply, limit: number): ReadReply {
  const { 'content-encoding': encoding, 'set-cookie': _cookies, 'x-csrf-token': _token, ...headers } = all;
  const type = Array.isArray(all['content-type']) ? all['content-type'][0] : all['content-type'];
  if (bytes?.length === 0) return { status, headers, payload: '', isParsed: false };
  let content = bytes ?? Buffer.alloc(0);
  try {
    if (!bytes) throw tooLarge(limit);
    const { payload, readProblem } = encoding ? unpack(bytes, String(encoding), limit) : { payload: bytes };
    if (readProblem) throw new ProblemError(readProblem);
    content = payload;
    // Many servers name no type for a few words.
    const document = readDocument(content, type ?? (isUtf8(content) ? 'text/plain' : undefined));
    return { status, headers, payload: payloadOf(document), isParsed: document.kind === 'json' };
  } catch (error) {
    const cause = ProblemError.from(error).problem;
    // The text shows what is wrong with it, or that it is only a bare id.
    const isText = cause.code === 'broken-json' || cause.code === 'broken-xml';
    const unreadable =
      cause.code === 'too-large'
        ? problem('target', 'reply-too-large', { limit })
        : problem('target', 'reply-undecodable', undefined, [cause]);
    return {
      status,
      headers,
      payload: isText || status >= 400 ? content.toString() : '',
      isParsed: false,
      ...(!isText && { unreadable }),
    };
  }
}
