// Asks an OAuth 2 server for tokens. It takes answers as real servers give them, which client libraries refuse.
import { textOf } from '../../document/values/text';
import { Censor } from '../../masking/censor';
import { CHOICES, isBlank, readChoice } from '../../model/config/node-settings';
import { isJsonObject } from '../../model/objects';
import { excerpt, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { httpUrl } from '../address';
import { exchange, type Exchange } from '../exchange';
import { readReply } from '../reply';
import type { Transport } from '../transport';

const LARGEST_ANSWER = 1024 * 1024;
/** In milliseconds. An answer that is given up may hold the only refresh token that is still good. */
const LEAST_TIMEOUT = 30_000;
/** The shares of its lifetime after which a token is renewed, and after which it is no longer used. */
const RENEWED_AFTER = 0.75;
const USED_FOR = 0.95;
const HEADER_VALUE = /^[\x21-\x7e]+$/;

/** Times are null for a token whose lifetime the server has not told. */
export interface Tokens {
  access: string;
  refresh?: string;
  renewAt: number | null;
  expiresAt: number | null;
}

export const signInRefused = (target: string, ...because: Problem[]): ProblemError =>
  new ProblemError(problem('target', 'sign-in-refused', { target }, because));

function urlOf(name: 'tokenUrl' | 'authorizeUrl', given: unknown): URL {
  const url = httpUrl(given);
  if (url) return url;
  throw new ProblemError(problem('flow', 'invalid-oauth-url', { name }));
}

const ADVICE = new Map<unknown, Problem['code']>([
  ['invalid_client', 'oauth-client-refused'],
  ['unauthorized_client', 'oauth-grant-not-allowed'],
  ['unsupported_grant_type', 'oauth-grant-not-allowed'],
  ['invalid_scope', 'oauth-scope-refused'],
  ['invalid_grant', 'oauth-consent-ended'],
]);

export class OAuthClient {
  readonly tokenUrl: URL;
  /** Set if a person gives consent. */
  readonly authorizeUrl: URL | undefined;
  readonly scope: string | undefined;
  private readonly signsInBy: (typeof CHOICES.clientAuth)[number];

  /** Throws if the settings are invalid. */
  constructor(
    saved: Record<string, unknown>,
    readonly id: string,
    readonly secret: string | undefined,
    readonly target: string,
  ) {
    this.tokenUrl = urlOf('tokenUrl', saved.tokenUrl);
    this.authorizeUrl = isBlank(saved.authorizeUrl) ? undefined : urlOf('authorizeUrl', saved.authorizeUrl);
    this.scope = isBlank(saved.scope) ? undefined : [saved.scope].flat().join(' ').trim().replace(/\s+/g, ' ');
    this.signsInBy = readChoice('clientAuth', saved.clientAuth, CHOICES.clientAuth);
    if (!id || (secret === undefined && !this.authorizeUrl))
      throw new ProblemError(problem('flow', 'oauth-lacks-client'));
  }

  /** Rejects with `sign-in-refused`, or with the reason why the server is unavailable. */
  async request(transport: Transport, grant: Record<string, string>): Promise<Tokens> {
    const { id, secret = '' } = this;
    const askedAt = Date.now();
    // The standard encodes both before Basic does, and many servers do not decode them.
    const [standard, plain] = [`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`, `${id}:${secret}`];
    const isBasic = this.signsInBy === 'basic' && this.secret !== undefined;
    let answer = await this.post(transport, grant, isBasic ? standard : undefined);
    if (
      isBasic &&
      standard !== plain &&
      answer.status &&
      (answer.status === 401 || fieldsOf(answer).error === 'invalid_client')
    )
      answer = await this.post(transport, grant, plain);
    const fields = fieldsOf(answer);
    const access = textOf(fields.access_token)?.trim();
    if (!access || !HEADER_VALUE.test(access) || Number(answer.status) >= 300)
      throw this.failureOf(answer, fields, grant);
    const lifetime = Number(fields.expires_in) * 1000;
    const after = (share: number): number | null => (lifetime > 0 ? Math.floor(askedAt + lifetime * share) : null);
    const refresh = this.authorizeUrl && (textOf(fields.refresh_token ?? undefined) || grant.refresh_token);
    return { access, refresh, renewAt: after(RENEWED_AFTER), expiresAt: after(USED_FOR) };
  }

  private post(transport: Transport, grant: Record<string, string>, login: string | undefined): Promise<Exchange> {
    const { tokenUrl, id, secret } = this;
    const client = login ? {} : { client_id: id, ...(secret !== undefined && { client_secret: secret }) };
    const headers = {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      'user-agent': 'node-red-contrib-dispatch',
      ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    };
    const body = new URLSearchParams({ ...grant, ...client }).toString();
    const request = {
      method: 'POST',
      origin: tokenUrl.origin,
      path: tokenUrl.pathname + tokenUrl.search,
      headers,
      body,
    };
    return exchange(transport, request, {
      limit: LARGEST_ANSWER,
      timeout: Math.max(this.authorizeUrl ? LEAST_TIMEOUT : 0, transport.timeout),
    });
  }

  private failureOf(answer: Exchange, fields: Record<string, unknown>, grant: Record<string, string>): ProblemError {
    const { target, tokenUrl, secret = '' } = this;
    const { host } = tokenUrl;
    if (answer.status === undefined)
      return new ProblemError(problem('target', 'token-server-down', { host }, [answer.cause]));
    const { status } = answer;
    if (status >= 500 || status === 408 || status === 429)
      return new ProblemError(
        problem(
          'target',
          'token-server-down',
          { host, retryAfter: Number(answer.headers['retry-after']) * 1000 || 0 },
          [problem('target', 'answered-with', { status })],
        ),
      );
    const said = [fields.error, fields.error_description].filter((each) => typeof each === 'string').join(': ');
    const advice =
      ADVICE.get(fields.error) ?? (status === 401 ? 'oauth-client-refused' : said ? undefined : 'oauth-no-token');
    const censor = new Censor(() => [secret, grant.refresh_token ?? '', grant.code ?? ''].filter(Boolean));
    const isCode = advice === 'oauth-consent-ended' && !grant.refresh_token;
    return signInRefused(
      target,
      ...(advice && !isCode ? [problem('target', advice, { status })] : []),
      ...(said ? [problem('target', 'token-server-said', { said: censor.text(excerpt(said, 300)) })] : []),
    );
  }
}

function fieldsOf(answer: Exchange): Record<string, unknown> {
  const payload = answer.status === undefined ? undefined : readReply(answer, LARGEST_ANSWER).payload;
  return isJsonObject(payload) ? payload : {};
}
