// Reads a target's reply, or an error, into text that can be stored and shown.
import { htmlText, isHtml } from '../../../../lib/document/html';
import { excerpt, messageOf, problem, type Problem } from '../../../../lib/model/problem';
import { encode } from '../../../../lib/store/encoding';
import type { Message } from '../../node-red';

const LONGEST_REPLY = 4000;
const LONGEST_QUOTE = 600;
/** An error page's words may follow a long style sheet. */
const LONGEST_PAGE = 256 * 1024;
/** A `Retry-After` of more than a day is more likely wrong than meant. */
const LONGEST_RETRY_AFTER = 86_400_000;
const MESSAGE_FIELD = /^(errors?|message|error_?(message|description)|title|detail|description|reason)$/i;
/** The one form of an HTTP date that names no zone: `Sun Nov  6 08:49:37 1994`. It is in GMT like the others. */
const ASCTIME = /:\d\d \d{4}$/;

function textOf(payload: unknown): string {
  if (typeof payload === 'string') return payload;
  if (Buffer.isBuffer(payload)) return payload.toString('utf8', 0, LONGEST_PAGE);
  try {
    return payload === undefined ? '' : encode(payload);
  } catch (error) {
    return messageOf(error);
  }
}

/** A web page is given as its text. */
export function replyText(payload: unknown): string {
  const text = textOf(payload).trim();
  return excerpt(isHtml(text) ? htmlText(text.slice(0, LONGEST_PAGE)) : text, LONGEST_REPLY);
}

/** The messages in a JSON reply, without its braces. Any other reply is returned whole. */
function messagesIn(reply: string): string {
  const messages: string[] = [];
  try {
    JSON.parse(reply, (name, value: unknown) => {
      if (MESSAGE_FIELD.test(name)) messages.push(...[value].flat().filter((item) => typeof item === 'string'));
      return value;
    });
  } catch {
    return reply;
  }
  return messages.filter(Boolean).join(': ') || reply;
}

/** The sentence "It said: …", to follow a cause. */
export function quote(reply: string): Problem[] | undefined {
  const text = excerpt(messagesIn(reply).replace(/\s+/g, ' '), LONGEST_QUOTE);
  return text ? [problem('target', 'target-said', { text })] : undefined;
}

/** The milliseconds that the `Retry-After` header asks for, if there is one. */
export function retryAfterOf({ headers }: Message): number | undefined {
  const header = Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === 'retry-after')?.[1] as unknown;
  if (typeof header !== 'string' && typeof header !== 'number') return undefined;
  const text = String(header).trim();
  const seconds = Number(text);
  const wait = Number.isNaN(seconds)
    ? Date.parse(ASCTIME.test(text) ? `${text} GMT` : text) - Date.now()
    : seconds * 1000;
  return wait > 0 ? Math.min(Math.ceil(wait), LONGEST_RETRY_AFTER) : 0;
}

/** A URL may carry a password or a token, and causes are stored and shown. */
export const withoutUrlSecrets = (text: string): string =>
  text.replace(/(:\/\/)[^\s/@]{1,300}@/g, '$1').replace(/(:\/\/[^\s?]{1,2000})\?\S+/g, '$1');

export function errorText(error: unknown): string {
  const text = typeof error === 'object' && error !== null && !('message' in error) ? textOf(error) : messageOf(error);
  return withoutUrlSecrets(excerpt(text, 1000));
}
