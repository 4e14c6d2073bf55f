// Reads from a message whether the step before it has failed.
import { excerpt, messageOf, problem } from '../../lib/model/problem';
import type { NodeName, Result } from '../../lib/model/work';
import { encode } from '../../lib/store/encoding';
import type { Message } from './node-red';

const LONGEST_REPLY = 4000;
/** A wish to be left alone for longer than a day is more likely a fault than a plan. */
const LONGEST_RETRY_AFTER = 86_400_000;

export const nameOf = ({ id, type, name }: NodeName): NodeName => ({ id, type, ...(name && { name }) });

function textOf(payload: unknown): string {
  if (typeof payload === 'string') return payload;
  if (Buffer.isBuffer(payload)) return payload.toString('utf8', 0, LONGEST_REPLY * 4);
  try {
    return payload === undefined ? '' : encode(payload);
  } catch (error) {
    return messageOf(error);
  }
}

const WORDED = /^(errors?|message|error_?(message|description)|title|detail|description|reason)$/i;

/** A clerk reads what a JSON reply says, without its braces. The whole reply is kept beside it. */
function wordsIn(reply: string): string {
  const words: string[] = [];
  try {
    JSON.parse(reply, (name, value: unknown) => {
      if (WORDED.test(name)) words.push(...[value].flat().filter((item) => typeof item === 'string'));
      return value;
    });
  } catch {
    return reply;
  }
  return words.filter(Boolean).join(': ') || reply;
}

export function retryAfterOf({ headers }: Message): number | undefined {
  const given = Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === 'retry-after')?.[1] as unknown;
  if (typeof given !== 'string' && typeof given !== 'number') return undefined;
  const wait = Number.isNaN(Number(given)) ? Date.parse(String(given)) - Date.now() : Number(given) * 1000;
  return wait > 0 ? Math.min(Math.ceil(wait), LONGEST_RETRY_AFTER) : undefined;
}

/** A URL in an error may carry a password or a token, and errors are stored and shown. */
export const withoutUrlSecrets = (text: string): string =>
  text.replace(/(:\/\/)[^\s/@]{1,300}@/g, '$1').replace(/(:\/\/[^\s?]{1,2000})\?\S+/g, '$1');

/** The failure that `msg.statusCode` stands for. HTTP Request puts the code of a network error there too. */
export function statusFailure(msg: Message, node?: NodeName): Result | undefined {
  const { statusCode: given } = msg;
  if ((typeof given !== 'number' && typeof given !== 'string') || given === '') return undefined;
  const status = Number(given);
  if (status >= 200 && status < 300) return undefined;
  const text = excerpt(textOf(msg.payload).trim(), LONGEST_REPLY);
  const where = node && { node: nameOf(node) };
  if (Number.isNaN(status)) {
    return { outcome: 'retry', problem: problem('target', 'unreachable', { cause: excerpt(String(given)) }), ...where };
  }
  const said = text
    ? [problem('target', 'target-said', { text: excerpt(wordsIn(text).replace(/\s+/g, ' ')) })]
    : undefined;
  const reply = { status, text };
  if (status >= 500 || status === 408 || status === 425 || status === 429) {
    const cause = problem('target', 'target-failed', { status }, said);
    return { outcome: 'retry', problem: cause, reply, retryAfter: retryAfterOf(msg), ...where };
  }
  return { outcome: 'clarify', problem: problem('target', 'target-refused', { status }, said), reply, ...where };
}

export function errorFailure(error: unknown, node?: NodeName): Result {
  const { code } = (error ?? {}) as { code?: unknown };
  const where = node && { node: nameOf(node) };
  const described =
    typeof error === 'object' && error !== null && !('message' in error) ? textOf(error) : messageOf(error);
  const message = withoutUrlSecrets(excerpt(described, 1000));
  if (node?.type === 'http request' && typeof code === 'string') {
    return { outcome: 'retry', problem: problem('target', 'unreachable', { cause: message }), ...where };
  }
  const cause = node
    ? problem('flow', 'node-error', { node: node.name || node.type, message })
    : problem('flow', 'flow-error', { message });
  return { outcome: 'retry', problem: cause, ...where };
}

/** The failure that a message shows by itself: an error from a Catch node, or a status that is no success. */
export function failureIn(msg: Message): Result | undefined {
  const source = (msg.error as { source?: NodeName } | undefined)?.source;
  return msg.error ? errorFailure(msg.error, typeof source?.id === 'string' ? source : undefined) : statusFailure(msg);
}
