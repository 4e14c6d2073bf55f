// One HTTP request, and what came of it.
import type { Dispatcher } from 'undici';
import { excerpt, problem, type Problem } from '../model/problems/problem';
import type { Transport } from './transport';

/** For this many milliseconds after a write's timeout, its answer is still of use. */
const LATE_ANSWERS = 600_000;
const MOST_AWAITED = 100;
const MOST_REDIRECTS = 5;

export interface CallRequest {
  method: string;
  origin: string;
  path: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

export interface ExchangeOptions {
  /** The most bytes that a reply may have. */
  limit: number;
  /** In milliseconds, in place of the connection's. */
  timeout?: number;
  awaitsLate?: boolean;
  /** It follows no redirect to another origin, also if it is a read. */
  staysAtOrigin?: boolean;
}

export interface HttpReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Undefined if it is past the limit. */
  bytes: Buffer | undefined;
}

export interface NoReply {
  status?: undefined;
  /** The target may have got the request. */
  hasLeft: boolean;
  cause: Problem;
  /** After a timeout: the answer may still come. */
  late?: Promise<Exchange>;
}

export type Exchange = HttpReply | NoReply;

/** The oldest is first. Each gives its request up. */
const awaited = new Set<() => void>();

function causeOf(error: Error, hasLeft: boolean): Problem {
  const { code, errors } = error as { code?: string; errors?: Error[] };
  const message = errors?.[0]?.message ?? error.message;
  const cause = code && !code.startsWith('UND_') && !message.includes(code) ? `${code} (${message})` : message;
  return {
    ...problem('target', 'unreachable', { cause: excerpt(cause) }),
    ...(hasLeft && { wording: 'connection-lost' }),
  };
}

class Handler implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private head: Omit<HttpReply, 'bytes'> | undefined;
  private chunks: Buffer[] = [];
  private size = 0;
  private isGivenUp = false;
  private timer: NodeJS.Timeout;

  constructor(
    private resolve: (exchange: Exchange) => void,
    private readonly limit: number,
    timeout: number,
    awaitsLate: boolean,
  ) {
    this.timer = setTimeout(() => this.expire(timeout, awaitsLate), Math.min(timeout, 2 ** 31 - 1));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.isGivenUp) controller.abort(new Error('It has been given up'));
    else this.controller = controller;
  }

  onResponseStart(_: unknown, status: number, headers: HttpReply['headers']): void {
    if (status >= 200) this.head = { status, headers };
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.chunks.push(chunk);
    if ((this.size += chunk.length) <= this.limit || !this.head) return;
    this.end({ ...this.head, bytes: undefined });
    this.giveUp();
  }

  onResponseEnd(): void {
    const { head, chunks } = this;
    if (head) this.end({ ...head, bytes: chunks.length === 1 ? chunks[0] : Buffer.concat(chunks) });
  }

  /** A failure's status says enough, even if the rest of the reply is cut off. */
  onResponseError(_: unknown, error: Error): void {
    const { head } = this;
    const hasLeft = this.controller !== undefined;
    if (head && head.status >= 400) this.end({ status: head.status, headers: {}, bytes: Buffer.alloc(0) });
    else this.end({ hasLeft, cause: causeOf(error, hasLeft) });
  }

  private end(exchange: Exchange): void {
    clearTimeout(this.timer);
    awaited.delete(this.giveUp);
    this.resolve(exchange);
  }

  private readonly giveUp = (): void => {
    this.isGivenUp = true;
    awaited.delete(this.giveUp);
    this.controller?.abort(new Error('It has been given up'));
  };

  private expire(timeout: number, awaitsLate: boolean): void {
    const hasLeft = this.controller !== undefined;
    const cause = problem('target', 'timeout', { seconds: timeout / 1000 });
    const later = hasLeft && awaitsLate ? Promise.withResolvers<Exchange>() : undefined;
    this.resolve({ hasLeft, cause: { ...cause, wording: 'no-answer' }, late: later?.promise });
    if (!later) return this.giveUp();
    this.resolve = later.resolve;
    this.timer = setTimeout(this.giveUp, LATE_ANSWERS).unref();
    if (awaited.add(this.giveUp).size > MOST_AWAITED) awaited.values().next().value?.();
  }
}

export const isRead = (method: string): boolean => method === 'GET' || method === 'HEAD';

/** No redirect takes a write, or a header that may be a credential, to another origin. */
function redirected(request: CallRequest, { status, headers }: HttpReply): CallRequest | undefined {
  const { location } = headers;
  const isFollowed = status === 307 || status === 308 || (isRead(request.method) && status >= 301 && status <= 303);
  const url = isFollowed && typeof location === 'string' ? URL.parse(location, request.origin + request.path) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const moved = { ...request, origin: url.origin, path: url.pathname + url.search };
  if (url.origin === request.origin) return moved;
  return isRead(request.method) ? { ...moved, headers: { accept: request.headers.accept ?? '*/*' } } : undefined;
}

/** Never rejects. */
export async function exchange(
  transport: Transport,
  first: CallRequest,
  { limit, timeout = transport.timeout, awaitsLate = false, staysAtOrigin }: ExchangeOptions,
): Promise<Exchange> {
  const { address } = transport;
  for (let request = first, redirects = 0; ; redirects++) {
    const answer = await new Promise<Exchange>((resolve) => {
      const handler = new Handler(resolve, limit, timeout, awaitsLate);
      try {
        transport.dispatcherFor(request.origin).dispatch(request, handler);
      } catch (error) {
        handler.onResponseError(undefined, error as Error);
      }
    });
    const next = answer.status && redirects < MOST_REDIRECTS ? redirected(request, answer) : undefined;
    // A record must not lead past the allowed origins by way of one of them.
    if (!next || (staysAtOrigin && next.origin !== first.origin) || (!address.fixed && !address.isOwn(next.origin)))
      return answer;
    request = next;
  }
}
