// The table of calls over HTTP.
import type { Request, Response } from 'express';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { describe, messageOf, problem, ProblemError, type Language, type Problem } from '../../model/problem';
import { allows, type Caller } from '../access';
import { downloadOf, type Call, type Download, type Services } from '../call';
import { perform } from '../perform';
import { callsAt, type Found } from '../table';
import { isCrossSite } from './cross-site';
import { statusOf } from './status';

/** What the API needs of Node-RED. */
export interface Host {
  services(): Services;
  identify(request: Request): Promise<Caller>;
  /** A caller lacked the permission for a call. */
  refused(request: Request, call: Call): void;
  failed(error: unknown): void;
}

const RETRY_AFTER = '5';
const ALWAYS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

const languageOf = (request: Request): Language => (request.acceptsLanguages('en', 'de') === 'de' ? 'de' : 'en-US');

function refuse(request: Request, response: Response, cause: Problem): void {
  const status = statusOf(cause);
  if (status === 401) response.set('www-authenticate', 'Bearer realm="Users"');
  if (status === 503) response.set('retry-after', RETRY_AFTER);
  response.status(status).json({ code: cause.code, message: describe(cause, languageOf(request)) });
}

function findCall({ method, path }: Request, response: Response): Found {
  const known = callsAt(
    path
      .split('/')
      .filter(Boolean)
      .map((part) => unescape(part)),
  );
  const found = known.find(({ call }) => call.method === (method === 'HEAD' ? 'GET' : method));
  if (found) return found;
  if (known.length === 0) throw new ProblemError(problem('data', 'call-not-found', { path }));
  const allowed = known.map(({ call }) => call.method).join(', ');
  response.set('allow', allowed);
  throw new ProblemError(problem('data', 'wrong-method', { allowed }));
}

function inputOf(request: Request, { method }: Call): object {
  // Node-RED reads the first, and jQuery adds the second to get past caches.
  const query = Object.entries(request.query).filter(([name]) => name !== 'access_token' && name !== '_');
  if (method === 'GET') return Object.fromEntries(query);
  if (query.length > 0) throw new ProblemError(problem('data', 'json-needed'));
  const { 'content-length': length = '0', 'transfer-encoding': chunked } = request.headers;
  if (length === '0' && chunked === undefined) return {};
  if (!request.is('application/json')) throw new ProblemError(problem('data', 'json-needed'));
  return request.body as object;
}

async function send(response: Response, { type, filename }: Download, content: unknown): Promise<void> {
  const begin = (): Response => (filename ? response.attachment(filename) : response).set('content-type', type);
  if (typeof content === 'string') return void begin().send(content);
  const pieces = content as AsyncGenerator<string>;
  // Until the first piece is there, a failure can still be answered as one. After that it breaks the connection.
  const first = await pieces.next();
  begin().write(first.value ?? '');
  await pipeline(pieces, response);
}

export async function serve(host: Host, request: Request, response: Response): Promise<void> {
  try {
    response.set(ALWAYS);
    const { call, id } = findCall(request, response);
    const caller = await host.identify(request);
    if (!allows(caller, call.access)) {
      host.refused(request, call);
      const needed = call.access.map((permissions) => permissions.join(' + ')).join(' | ');
      throw new ProblemError(problem('data', 'not-allowed', { needed }));
    }
    // No browser adds a token by itself, so a page that has one was given it.
    const hasToken = caller.user !== null && /^Bearer /i.test(request.headers.authorization ?? '');
    if (call.method !== 'GET' && !hasToken && isCrossSite(request.headers)) {
      throw new ProblemError(problem('data', 'cross-site'));
    }
    const context = { services: host.services(), caller, language: languageOf(request) };
    const answer = await perform(call, id, inputOf(request, call), context);
    const download = downloadOf(call);
    if (download) await send(response, download, answer);
    else response.json(answer);
  } catch (error) {
    if (response.headersSent) return void response.destroy();
    if (!(error instanceof ProblemError)) host.failed(error);
    refuse(request, response, ProblemError.from(error).problem);
  }
}

/** Answers for a body that Node-RED's own parser has refused before the API saw it. */
export function refuseBody(error: unknown, request: Request, response: Response): void {
  const { limit } = error as { limit?: number };
  const cause =
    limit === undefined
      ? problem('data', 'request-unreadable', { detail: messageOf(error) })
      : problem('data', 'request-too-large', { limit });
  refuse(request, response.set(ALWAYS), cause);
}
