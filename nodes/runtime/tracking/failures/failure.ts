// A failure in a flow, and the ones that any node can have.
import { problem, type Problem, type ProblemCode } from '../../../../lib/model/problems/problem';
import type { NodeName, Result } from '../../../../lib/model/work/attempts';
import type { Message } from '../../node-red';
import { errorText, replyText, retryAfterOf } from './reply';

/** What tells whether a later call makes up for a failed one. */
export interface CallFacts {
  /** Its node, after the link calls that have led there. */
  site: string;
  /** For HTTP, the origin. */
  system?: string;
  isRead?: boolean;
  isDeletion?: boolean;
  /** A read has been answered with an empty list. */
  foundNothing?: boolean;
  /** Its reply has a token or a session, as that of a sign-in does. */
  givesCredential?: boolean;
  /** Digests of the URL, of what was sent, and of the reply. */
  url?: string;
  request?: string;
  reply?: string;
}

export interface Failure {
  result: Result;
  /** The message property that shows it. A flow clears the failure by deleting or changing that. */
  property?: 'statusCode' | 'rc' | 'error';
  /** The reply's body shows it. */
  inBody?: true;
  call?: CallFacts;
  /** For a recorded write: another call has taken its place, so a retry must take the same way. */
  onReplaced?: () => void;
}

/** The messages of one `send`, by port. */
export type Outputs = Message[][];

export const nameOf = ({ id, type, name }: NodeName): NodeName => ({ id, type, ...(name && { name }) });
export const labelOf = ({ name, type }: NodeName): string =>
  name || (type === 'rbe' ? 'filter' : type.replace(/^dispatch-/, ''));

export const isTemporary = ({ result }: Failure): boolean => result.outcome !== 'clarify';

/** A read has been told that what it asks for does not exist, which is an answer too. */
export const isNotFound = ({ call, result }: Failure): boolean => call?.isRead === true && result.reply?.status === 404;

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

export function withReply({ result }: Failure, status: number, msg: Message): Failure {
  const retryAfter = result.outcome === 'retry' ? retryAfterOf(msg) : undefined;
  return { result: { ...result, reply: { status, text: replyText(msg.payload) }, ...(retryAfter && { retryAfter }) } };
}

/** The result with further sentences after its cause. */
export function explained(result: Result, ...further: (Problem | undefined)[]): Result {
  const { problem: cause } = result;
  const because = further.filter((each) => each !== undefined);
  if (!cause || because.length === 0) return result;
  return { ...result, problem: { ...cause, because: [...(cause.because ?? []), ...because] } };
}

/** An error that a node has reported. */
export function errorFailure(error: unknown, node?: NodeName): Failure {
  const message = errorText(error);
  if (node?.type === 'http request') {
    const isNetworkError = typeof (error as { code?: unknown } | null | undefined)?.code === 'string';
    const cause = isNetworkError
      ? problem('target', 'unreachable', { cause: message })
      : problem('flow', 'node-error', { node: labelOf(node), message });
    return { ...failureAt(node, 'retry', cause), property: 'statusCode' };
  }
  const cause = node
    ? problem('flow', 'node-error', { node: labelOf(node), message })
    : problem('flow', 'flow-error', { message });
  return { ...failureAt(node, 'retry', cause), property: 'error' };
}

/** Exec's third output has `{code, signal}`, or in its old form the bare code. */
export const returnCodeIn = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? (value as { code?: unknown }).code : value;
