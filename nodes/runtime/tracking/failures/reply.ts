// Reads a target's reply, or an error, into text that can be stored and shown.
import { htmlText, isHtml } from '../../../../lib/document/formats/html';
import { excerpt, messageOf, problem, type Problem } from '../../../../lib/model/problems/problem';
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
const RATE_LIMITS = ['x-ratelimit', 'x-rate-limit', 'ratelimit'];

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

/** `name` is in lower case. */
export function headerOf({ headers }: Message, name: string): string | undefined {
  const value = Object.entries(headers ?? {}).find(([each]) => each.toLowerCase() === name)?.[1] as unknown;
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined;
}

/** A wait in seconds, a Unix time in seconds or milliseconds, or a date. */
function millisecondsUntil(text: string): number {
  const number = Number(text);
  if (Number.isNaN(number)) return Date.parse(ASCTIME.test(text) ? `${text} GMT` : text) - Date.now();
  return number < 1e9 ? number * 1000 : (number < 1e12 ? number * 1000 : number) - Date.now();
}

/** When a used-up quota is renewed. A refusal of the record may happen to use up the last of it, and says nothing so. */
function quotaResetOf(msg: Message): string | undefined {
  if (![403, 429].includes(Number(msg.statusCode))) return undefined;
  const prefix = RATE_LIMITS.find((each) => headerOf(msg, `${each}-remaining`) === '0');
  return prefix && (headerOf(msg, `${prefix}-reset`) ?? '0');
}

/** The milliseconds for which the target asks not to be called, if it asks for a later try at all. */
export function retryAfterOf(msg: Message): number | undefined {
  const text = headerOf(msg, 'retry-after') ?? quotaResetOf(msg);
  if (text === undefined) return undefined;
  const wait = millisecondsUntil(text);
  return wait > 0 ? Math.min(Math.ceil(wait), LONGEST_RETRY_AFTER) : 0;
}

/** A URL may carry a password or a token, and causes are stored and shown. */
export const withoutUrlSecrets = (text: string): string =>
  text.replace(/(:\/\/)[^\s/@]{1,300}@/g, '$1').replace(/(:\/\/[^\s?]{1,2000})\?\S+/g, '$1');

export function errorText(error: unknown): string {
  const text = typeof error === 'object' && error !== null && !('message' in error) ? textOf(error) : messageOf(error);
  return withoutUrlSecrets(excerpt(text, 1000));
}
