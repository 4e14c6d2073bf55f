// Which replies to an HTTP request are failures, and whether each is retried or needs a person.
import { excerpt, problem } from '../../../../lib/model/problems/problem';
import type { NodeName } from '../../../../lib/model/work/attempts';
import type { Message } from '../../node-red';
import { failureAt, withReply, type Failure } from './failure';
import { readJsonReply, refusalIn } from './json-replies';
import { redirectsBefore } from './redirects';
import { headerOf, quote, replyText, retryAfterOf, withoutUrlSecrets } from './reply';
import { xmlStatusIn } from './xml-replies';

const MULTI_STATUS = 207;
const WEB_PAGE = /^\s*<(?:!doctype\s+)?html[\s>]/i;
/** The request itself is wrong, so repeating it cannot help. */
const SOAP_SENDER_CODE = /^(?:[^:]*:)?(?:Client|Sender|VersionMismatch|MustUnderstand|DataEncodingUnknown)\b/;
const SOAP_RECEIVER_CODE = /^(?:[^:]*:)?(?:Server|Receiver)\b/;

export const isSuccessStatus = (status: number): boolean => status >= 200 && status < 300;

const isWorthRepeating = (status: number, msg: Message): boolean =>
  status >= 500 || [408, 421, 425, 429].includes(status) || retryAfterOf(msg) !== undefined;

/** A SOAP fault or a cXML status. Either may come with any HTTP status. */
function xmlFailure(msg: Message, status: number, node?: NodeName): Failure | undefined {
  const found = xmlStatusIn(msg.payload);
  if (found === 'unreadable') {
    const cause = problem('target', 'reply-broken-xml', undefined, quote(replyText(msg.payload)));
    return isSuccessStatus(status) ? withReply(failureAt(node, 'clarify', cause), status, msg) : undefined;
  }
  if (!found) return undefined;
  const { protocol, code, text } = found;
  if (protocol === 'cxml' && (isSuccessStatus(Number(code)) || !code)) return undefined;
  let temporary: boolean;
  if (isSuccessStatus(status)) temporary = protocol === 'cxml' ? Number(code) >= 500 : SOAP_RECEIVER_CODE.test(code);
  else temporary = isWorthRepeating(status, msg) && !(status === 500 && SOAP_SENDER_CODE.test(code));
  const name = protocol === 'soap' ? 'soap-fault' : 'cxml-status';
  const cause = problem('target', name, { code: excerpt(code) }, quote(text));
  const failure = withReply(failureAt(node, temporary ? 'retry' : 'clarify', cause), status, msg);
  return { ...failure, inBody: true, ...(!isSuccessStatus(status) && { property: 'statusCode' }) };
}

export function statusFailure(status: number, msg: Message, node?: NodeName): Failure {
  const temporary = isWorthRepeating(status, msg);
  const code = temporary ? 'target-failed' : 'target-refused';
  const cause = problem('target', code, { status }, quote(replyText(msg.payload)));
  return { ...withReply(failureAt(node, temporary ? 'retry' : 'clarify', cause), status, msg), property: 'statusCode' };
}

/** A reply that is no success. HTTP Request also puts the code of a network error in `msg.statusCode`. */
export function replyFailure(msg: Message, node?: NodeName): Failure | undefined {
  const { statusCode } = msg;
  if ((typeof statusCode !== 'number' && typeof statusCode !== 'string') || statusCode === '') return undefined;
  const status = Number(statusCode);
  if (Number.isNaN(status)) {
    const cause = problem('target', 'unreachable', { cause: excerpt(String(statusCode)) });
    return { ...failureAt(node, 'retry', cause), property: 'statusCode' };
  }
  return xmlFailure(msg, status, node) ?? (isSuccessStatus(status) ? undefined : statusFailure(status, msg, node));
}

/**
 * A reply with a success status that says no, or that should be JSON and is not. `request` is what was sent.
 * `unparsed`: the node was to parse the reply, and could not.
 */
export function hiddenFailure(msg: Message, node?: NodeName, request?: unknown, unparsed = false): Failure | undefined {
  const status = Number(msg.statusCode);
  if (!isSuccessStatus(status)) return undefined;
  const failure = (
    code: 'multi-status' | 'reply-not-json' | 'reply-refuses' | 'reply-has-errors',
    said: unknown,
  ): Failure =>
    withReply(failureAt(node, 'clarify', problem('target', code, { status }, quote(replyText(said)))), status, msg);
  if (status === MULTI_STATUS) return { ...failure('multi-status', msg.payload), property: 'statusCode' };
  const { value, isBroken } = readJsonReply(msg, unparsed);
  if (isBroken) return failure('reply-not-json', msg.payload);
  const refusal = refusalIn(value, request);
  return (
    refusal && { ...failure(refusal.isPartial ? 'reply-has-errors' : 'reply-refuses', refusal.said), inBody: true }
  );
}

/**
 * A write that was answered by another resource, typically a sign-in page. It is no failure where only the scheme or
 * host has changed, or where 307 or 308 has handed the write to something other than a web page.
 */
export function redirectFailure(msg: Message, node: NodeName): Failure | undefined {
  const redirects = redirectsBefore(msg.headers);
  const [first] = redirects;
  if (!first || first.method === 'GET' || first.method === 'HEAD') return undefined;
  // After a 303, a failure is that of the GET, and says nothing about the write.
  if (!isSuccessStatus(Number(msg.statusCode)) && !redirects.some(({ status }) => status === 303)) return undefined;
  const url = String(msg.responseUrl);
  const pathOf = (given: string): string => new URL(given, url).pathname.replace(/\/$/, '');
  const moved = pathOf(first.path) !== pathOf(url);
  const requeried = new URL(first.path, url).search !== new URL(url).search;
  const isPage = headerOf(msg, 'content-type')?.startsWith('text/html') === true;
  const lost = redirects.find(
    ({ status }) => status === 303 || (moved && status < 307) || ((moved || requeried) && isPage),
  );
  if (!lost) return undefined;
  const params = { method: first.method, status: lost.status, url: excerpt(withoutUrlSecrets(url)) };
  return withReply(failureAt(node, 'clarify', problem('target', 'redirected', params)), Number(msg.statusCode), msg);
}

/** A request that expects JSON has got a web page, as from a gateway that wants a sign-in. */
export function webPageFailure(msg: Message, node: NodeName & { ret?: string }): Failure | undefined {
  if (node.ret !== 'obj' || typeof msg.payload !== 'string' || !WEB_PAGE.test(msg.payload)) return undefined;
  return withReply(failureAt(node, 'clarify', problem('target', 'web-page')), Number(msg.statusCode), msg);
}
