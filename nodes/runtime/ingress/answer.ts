// What a caller is told, and telling it once.
import type { ServerResponse } from 'node:http';
import type { FirstResult } from '../../../lib/engine/first-results';
import type { Receipt } from '../../../lib/model/arrivals';
import { describe, problem, type Problem } from '../../../lib/model/problem';
import { traitsOf } from '../../../lib/model/problem-traits';
import type { Message } from '../node-red';

export interface Answer {
  statusCode: number;
  headers?: Record<string, string>;
  body: object;
}

const RETRY_AFTER = '5';

const explained = (cause: Problem): { code: string; message: string } => ({
  code: cause.code,
  message: describe(cause),
});

/** Callers are strangers, so they learn that the store is away but not where it lives or what ails it. */
export function refusal(cause: Problem): Answer {
  if (traitsOf(cause).pastLimit) return { statusCode: 413, body: explained(cause) };
  const told = cause.code === 'store-full' ? cause : problem('system', 'unavailable');
  return { statusCode: 503, headers: { 'retry-after': RETRY_AFTER }, body: explained(told) };
}

export interface Stored {
  receipts: Receipt[];
  /** The message was cut into records. */
  itemised: boolean;
  /** The first problem of the message as a whole. */
  flaw?: Problem;
  first?: { results: FirstResult[][]; complete: boolean };
}

export function acknowledgement({ receipts, itemised, flaw, first }: Stored): Answer {
  const items = receipts.map(({ operation, status, problem: cause }, index) => ({
    operation,
    status,
    ...(cause && explained(cause)),
    ...(first && { results: first.results[index] }),
  }));
  const [only = {}] = items;
  if (traitsOf(flaw).unreadableBody) return { statusCode: 400, body: only };
  const answered = first?.complete && (itemised || first.results.some((results) => results.length > 0));
  return { statusCode: answered ? 200 : 202, body: itemised ? { items } : only };
}

const exactDigits = (_name: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);

interface Call {
  /** The nodes, or the parts of a Split, that have the request and have not yet stored it. */
  pending: number;
  worst?: Answer;
}

const calls = new WeakMap<ServerResponse, Call>();

export function responseOf({ res }: Message): ServerResponse | undefined {
  const response = ((res as { _res?: unknown } | undefined)?._res ?? res) as ServerResponse | undefined;
  return typeof response?.setHeader === 'function' ? response : undefined;
}

/** Promises the caller an answer. Where several have promised one, it goes out when the last has, and is the worst. */
export function promiseAnswer(response: ServerResponse): (answer: Answer) => void {
  const call = calls.get(response) ?? { pending: 0 };
  calls.set(response, call);
  call.pending += 1;
  return (answer) => {
    const worst = call.worst && call.worst.statusCode >= answer.statusCode ? call.worst : answer;
    call.worst = worst;
    if (--call.pending > 0 || response.headersSent) return;
    const text = JSON.stringify(worst.body, exactDigits);
    response.writeHead(worst.statusCode, {
      ...worst.headers,
      'content-type': 'application/json; charset=utf-8',
      'content-length': Buffer.byteLength(text),
    });
    response.end(text);
  };
}
