// How each kind of node fails without reporting an error. Reply rules come before this.
import type { WriteStream } from 'node:fs';
import { excerpt, problem } from '../../../../lib/model/problems/problem';
import type { NodeName } from '../../../../lib/model/work/attempts';
import type { FlowNode, Message } from '../../node-red';
import { mqttIsConnected, tcpIsConnected, websocketIsConnected } from './connections';
import { errorFailure, failureAt, flowFailure, labelOf, returnCodeIn, type Failure, type Outputs } from './failure';
import { hiddenFailure, redirectFailure, replyFailure, webPageFailure } from './http-replies';
import { quote, replyText } from './reply';

/** What is known of a call when its node sends. */
export interface Circumstances {
  /** The message as the node got it. */
  request: Message;
  /** The node has just warned, as HTTP Request does of a reply that it cannot parse. */
  hasWarned: boolean;
  /** It reads a run's source, whose pages may have errors beside their records. */
  readsSource: boolean;
}

function execFailure([stdout, stderr, exit]: Outputs, node: NodeName): Failure | undefined {
  const [last] = exit ?? [];
  const code = returnCodeIn(last?.payload);
  if (!last || code === 0) return undefined;
  const text = replyText(stderr?.[0]?.payload ?? stdout?.[0]?.payload);
  const status = typeof code === 'number' || typeof code === 'string' ? code : 'killed';
  const name = status === 'killed' ? 'command-killed' : 'command-failed';
  const { result } = failureAt(node, 'retry', problem('target', name, { code: status }, quote(text)));
  return { result: { ...result, reply: { status, text } }, property: 'rc' };
}

/** File ignores the error of an append, and would go on using the broken stream until the next deploy. */
function fileFailure(node: FlowNode & { wstream?: WriteStream | null }): Failure | undefined {
  const { wstream: stream } = node;
  if (!stream?.destroyed || stream.writableFinished) return undefined;
  node.wstream = null;
  return failureAt(node, 'retry', problem('target', 'file-not-written', { file: excerpt(String(stream.path)) }));
}

function httpFailure(msg: Message, node: FlowNode & { ret?: string }, call: Circumstances): Failure | undefined {
  const failure = redirectFailure(msg, node) ?? replyFailure(msg, node) ?? webPageFailure(msg, node);
  if (failure || call.readsSource) return failure;
  // What the node has parsed may be a text too.
  if (node.ret === 'obj' && typeof msg.payload === 'string' && !call.hasWarned) return undefined;
  return hiddenFailure(msg, node, call.request.payload, node.ret === 'obj');
}

/** Another package's node has set an HTTP status or `msg.error`, and sends the message on. */
function foreignFailure(msg: Message, node: NodeName, { request, readsSource }: Circumstances): Failure | undefined {
  if (msg.error && msg.error !== request.error) return errorFailure(msg.error, node);
  if (msg.statusCode === request.statusCode) return undefined;
  const status = Number(msg.statusCode);
  if (status >= 400 && status < 600) return replyFailure(msg, node);
  return readsSource ? undefined : hiddenFailure(msg, node, request.payload);
}

const carries = (hasPayload: boolean, node: NodeName): Failure | undefined =>
  hasPayload ? undefined : flowFailure(node, 'clarify', 'no-payload');

const isGiven = (payload: unknown): boolean => payload !== undefined && payload !== null;

/** Null publishes an empty message, which is how a retained one is cleared. */
const mqttFailure = (node: FlowNode, msg: Message): Failure | undefined =>
  msg.action ? undefined : (carries(msg.payload !== undefined, node) ?? connected(mqttIsConnected(node), node));

function websocketFailure(node: FlowNode, msg: Message): Failure | undefined {
  const { serverConfig } = node as { serverConfig?: { wholemsg?: boolean } };
  const hasPayload = serverConfig?.wholemsg === true || (msg.payload !== undefined && msg.payload !== '');
  return carries(hasPayload, node) ?? connected(websocketIsConnected(node, msg), node);
}

const connected = (isConnected: boolean, node: NodeName): Failure | undefined =>
  isConnected ? undefined : failureAt(node, 'retry', problem('target', 'not-connected', { node: labelOf(node) }));

interface Checks {
  /** Before the node gets a message. */
  onInput?(node: FlowNode, msg: Message): Failure | undefined;
  /** When it sends. */
  onOutput?(node: FlowNode, outputs: Outputs, call: Circumstances): Failure | undefined;
}

const inAny = (outputs: Outputs, check: (msg: Message) => Failure | undefined): Failure | undefined =>
  outputs.flat().map(check).find(Boolean);

const SILENT_FAILURES: Record<string, Checks> = {
  'http request': { onOutput: (node, outputs, call) => inAny(outputs, (msg) => httpFailure(msg, node, call)) },
  // It judges its replies itself.
  'dispatch-call': {},
  exec: { onOutput: (node, outputs) => execFailure(outputs, node) },
  file: { onOutput: fileFailure },
  'tcp out': {
    onInput: (node, msg) =>
      carries(isGiven(msg.payload) || 'reset' in msg, node) ?? connected(tcpIsConnected(node, msg), node),
  },
  'udp out': { onInput: (node, msg) => carries(msg.payload !== undefined, node) },
  'websocket out': { onInput: websocketFailure },
  'mqtt out': { onInput: mqttFailure },
};

const FOREIGN: Checks = {
  onOutput: (node, outputs, call) => inAny(outputs, (msg) => foreignFailure(msg, node, call)),
};

export const checksFor = (type: string): Checks => SILENT_FAILURES[type] ?? FOREIGN;

/** The failure that a message shows at the end of its way: `msg.error`, or a reply that is no success. */
export function failureShownBy(msg: Message): Failure | undefined {
  if (!msg.error) return replyFailure(msg);
  const { source } = msg.error as { source?: NodeName };
  return errorFailure(msg.error, typeof source?.id === 'string' ? source : undefined);
}
