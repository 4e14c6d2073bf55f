// What counts as a failure, and whether it is retried or needs a person. A result node's reply rules come before this.
import type { WriteStream } from 'node:fs';
import { excerpt, problem, type Problem, type ProblemCode } from '../../../../lib/model/problem';
import type { NodeName, Result } from '../../../../lib/model/work';
import type { FlowNode, Message } from '../../node-red';
import { mqttIsConnected, tcpIsConnected, websocketIsConnected } from './connections';
import { redirectsBefore } from './redirects';
import { errorText, quote, replyText, retryAfterOf, withoutUrlSecrets } from './reply';
import { xmlStatusIn } from './xml-replies';

export interface Failure {
  result: Result;
  /** The message property that shows it. A flow clears the failure by deleting or changing that. */
  property?: 'statusCode' | 'rc' | 'error';
  /** Matches the settings of a Switch, or the code of a Function, that looks at it. */
  mention?: RegExp;
}

/** The messages of one `send`, by port. */
export type Outputs = Message[][];

const STATUS = /(?<!payload\??\.)\bstatusCode\b/;
const SHOWN_BY_STATUS = { property: 'statusCode', mention: STATUS } as const;
const SHOWN_BY_RETURN_CODE = { property: 'rc', mention: /\brc\b|\bpayload\??\.code\b/ } as const;
const SHOWN_BY_ERROR = { property: 'error', mention: /\bmsg\.error\b|^error\b/m } as const;
const WEB_PAGE = /^\s*<(?:!doctype\s+)?html[\s>]/i;
const SOAP_FAULT = /Fault|\bfaultcode\b/;
/** The request itself is wrong, so repeating it cannot help. */
const SOAP_SENDER_CODE = /^(?:[^:]*:)?(?:Client|Sender|VersionMismatch|MustUnderstand|DataEncodingUnknown)\b/;
const SOAP_RECEIVER_CODE = /^(?:[^:]*:)?(?:Server|Receiver)\b/;

export const nameOf = ({ id, type, name }: NodeName): NodeName => ({ id, type, ...(name && { name }) });
export const labelOf = ({ name, type }: NodeName): string =>
  name || (type === 'rbe' ? 'filter' : type.replace(/^dispatch-/, ''));

export function failureAt(node: NodeName | undefined, outcome: Result['outcome'], cause: Problem): Failure {
  return { result: { outcome, problem: cause, ...(node && { node: nameOf(node) }) } };
}

/** A failure of the flow itself, whose sentence names the node. */
export const flowFailure = (
  node: NodeName,
  outcome: Result['outcome'],
  code: ProblemCode,
  because?: Problem[],
): Failure => failureAt(node, outcome, problem('flow', code, { node: labelOf(node) }, because));

function withReply({ result }: Failure, status: number, msg: Message): Failure {
  const retryAfter = result.outcome === 'retry' ? retryAfterOf(msg) : undefined;
  return { result: { ...result, reply: { status, text: replyText(msg.payload) }, ...(retryAfter && { retryAfter }) } };
}

const isSuccess = (status: number): boolean => status >= 200 && status < 300;

const isTemporary = (status: number, msg: Message): boolean =>
  status >= 500 || [408, 425, 429].includes(status) || (status === 403 && retryAfterOf(msg) !== undefined);

/** An error that a node has reported. */
export function errorFailure(error: unknown, node?: NodeName): Failure {
  const message = errorText(error);
  if (node?.type === 'http request') {
    const isNetworkError = typeof (error as { code?: unknown } | null | undefined)?.code === 'string';
    const cause = isNetworkError
      ? problem('target', 'unreachable', { cause: message })
      : problem('flow', 'node-error', { node: labelOf(node), message });
    return { ...failureAt(node, 'retry', cause), ...SHOWN_BY_STATUS };
  }
  const cause = node
    ? problem('flow', 'node-error', { node: labelOf(node), message })
    : problem('flow', 'flow-error', { message });
  return { ...failureAt(node, 'retry', cause), ...SHOWN_BY_ERROR };
}

/** A SOAP fault or a cXML status. Either may come with any HTTP status. */
function xmlFailure(msg: Message, status: number, node?: NodeName): Failure | undefined {
  const found = xmlStatusIn(msg.payload);
  if (!found) return undefined;
  const { protocol, code, text } = found;
  if (protocol === 'cxml' && (isSuccess(Number(code)) || !code)) return undefined;
  let temporary: boolean;
  if (protocol === 'cxml') temporary = isSuccess(status) ? Number(code) >= 500 : isTemporary(status, msg);
  else if (isSuccess(status)) temporary = SOAP_RECEIVER_CODE.test(code);
  else temporary = isTemporary(status, msg) && !(status === 500 && SOAP_SENDER_CODE.test(code));
  const cause = problem(
    'target',
    protocol === 'soap' ? 'soap-fault' : 'cxml-status',
    { code: excerpt(code) },
    quote(text),
  );
  const inBody = protocol === 'soap' ? SOAP_FAULT : /\bStatus\b/;
  const shown = isSuccess(status)
    ? { mention: inBody }
    : { ...SHOWN_BY_STATUS, mention: new RegExp(`${STATUS.source}|${inBody.source}`) };
  return { ...withReply(failureAt(node, temporary ? 'retry' : 'clarify', cause), status, msg), ...shown };
}

/** A reply that is no success. HTTP Request also puts the code of a network error in `msg.statusCode`. */
function replyFailure(msg: Message, node?: NodeName): Failure | undefined {
  const { statusCode } = msg;
  if ((typeof statusCode !== 'number' && typeof statusCode !== 'string') || statusCode === '') return undefined;
  const status = Number(statusCode);
  if (Number.isNaN(status)) {
    const cause = problem('target', 'unreachable', { cause: excerpt(String(statusCode)) });
    return { ...failureAt(node, 'retry', cause), ...SHOWN_BY_STATUS };
  }
  const inXml = xmlFailure(msg, status, node);
  if (inXml || isSuccess(status)) return inXml;
  const temporary = isTemporary(status, msg);
  const code = temporary ? 'target-failed' : 'target-refused';
  const cause = problem('target', code, { status }, quote(replyText(msg.payload)));
  return { ...withReply(failureAt(node, temporary ? 'retry' : 'clarify', cause), status, msg), ...SHOWN_BY_STATUS };
}

/**
 * A write that was answered by another resource, typically a sign-in page. It is no failure where only the scheme or
 * host has changed, or where 307 or 308 has handed the write to something other than a web page.
 */
function redirectFailure(msg: Message, node: NodeName): Failure | undefined {
  const redirects = redirectsBefore(msg.headers);
  const [first] = redirects;
  if (!first || first.method === 'GET' || first.method === 'HEAD' || !isSuccess(Number(msg.statusCode)))
    return undefined;
  const url = String(msg.responseUrl);
  const pathOf = (given: string): string => new URL(given, url).pathname.replace(/\/$/, '');
  const moved = pathOf(first.path) !== pathOf(url);
  const requeried = new URL(first.path, url).search !== new URL(url).search;
  const isPage = String((msg.headers as Message)['content-type']).startsWith('text/html');
  const lost = redirects.find(
    ({ status }) => status === 303 || (moved && status < 307) || ((moved || requeried) && isPage),
  );
  if (!lost) return undefined;
  const params = { method: first.method, status: lost.status, url: excerpt(withoutUrlSecrets(url)) };
  const failure = failureAt(node, 'clarify', problem('target', 'redirected', params));
  return { ...withReply(failure, Number(msg.statusCode), msg), mention: /\b(?:redirectList|responseUrl)\b/ };
}

/** A request that expects JSON has got a web page, as from a gateway that wants a sign-in. */
function webPageFailure(msg: Message, node: FlowNode & { ret?: string }): Failure | undefined {
  if (node.ret !== 'obj' || typeof msg.payload !== 'string' || !WEB_PAGE.test(msg.payload)) return undefined;
  return withReply(failureAt(node, 'clarify', problem('target', 'web-page')), Number(msg.statusCode), msg);
}

/** Exec's third output has `{code, signal}`, or in its old form the bare code. */
export const returnCodeIn = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? (value as { code?: unknown }).code : value;

function execFailure([stdout, stderr, exit]: Outputs, node: NodeName): Failure | undefined {
  const [last] = exit ?? [];
  const code = returnCodeIn(last?.payload);
  if (!last || code === 0) return undefined;
  const text = replyText(stderr?.[0]?.payload ?? stdout?.[0]?.payload);
  const status = typeof code === 'number' || typeof code === 'string' ? code : 'killed';
  const name = status === 'killed' ? 'command-killed' : 'command-failed';
  const { result } = failureAt(node, 'retry', problem('target', name, { code: status }, quote(text)));
  return { result: { ...result, reply: { status, text } }, ...SHOWN_BY_RETURN_CODE };
}

/** File ignores the error of an append, and would go on using the broken stream until the next deploy. */
function fileFailure(node: FlowNode & { wstream?: WriteStream | null }): Failure | undefined {
  const { wstream: stream } = node;
  if (!stream?.destroyed || stream.writableFinished) return undefined;
  node.wstream = null;
  return failureAt(node, 'retry', problem('target', 'file-not-written', { file: excerpt(String(stream.path)) }));
}

/** Another package's node has set an HTTP error status or `msg.error`, and sends the message on. */
function foreignFailure(msg: Message, node: NodeName, before: Message): Failure | undefined {
  if (msg.error && msg.error !== before.error) return errorFailure(msg.error, node);
  const status = Number(msg.statusCode);
  return msg.statusCode !== before.statusCode && status >= 400 && status < 600 ? replyFailure(msg, node) : undefined;
}

const connected = (isConnected: boolean, node: NodeName): Failure | undefined =>
  isConnected ? undefined : failureAt(node, 'retry', problem('target', 'not-connected', { node: labelOf(node) }));

interface Checks {
  /** Before the node gets a message. */
  onInput?(node: FlowNode, msg: Message): Failure | undefined;
  /** When it sends. `before` has the `statusCode` and `error` that the message came with. */
  onOutput?(node: FlowNode, outputs: Outputs, before: Message): Failure | undefined;
}

const inAny = (outputs: Outputs, check: (msg: Message) => Failure | undefined): Failure | undefined =>
  outputs.flat().map(check).find(Boolean);

/** How nodes that act fail without reporting an error. */
const SILENT_FAILURES: Record<string, Checks> = {
  'http request': {
    onOutput: (node, outputs) =>
      inAny(outputs, (msg) => redirectFailure(msg, node) ?? replyFailure(msg, node) ?? webPageFailure(msg, node)),
  },
  exec: { onOutput: (node, outputs) => execFailure(outputs, node) },
  file: { onOutput: fileFailure },
  'tcp out': { onInput: (node, msg) => connected(tcpIsConnected(node, msg), node) },
  'websocket out': { onInput: (node, msg) => connected(websocketIsConnected(node, msg), node) },
  'mqtt out': { onInput: (node, msg) => connected(Boolean(msg.action) || mqttIsConnected(node), node) },
};

const FOREIGN: Checks = {
  onOutput: (node, outputs, before) => inAny(outputs, (msg) => foreignFailure(msg, node, before)),
};

export const checksFor = (type: string): Checks => SILENT_FAILURES[type] ?? FOREIGN;

/** The failure that a message shows at the end of its way: `msg.error`, or a reply that is no success. */
export function failureShownBy(msg: Message): Failure | undefined {
  if (!msg.error) return replyFailure(msg);
  const { source } = msg.error as { source?: NodeName };
  return errorFailure(msg.error, typeof source?.id === 'string' ? source : undefined);
}
