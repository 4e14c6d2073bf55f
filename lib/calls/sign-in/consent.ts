// A person's consent, by an authorization code with PKCE. No instance keeps anything between its two halves.
import { hash, randomBytes } from 'node:crypto';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Transport } from '../transport';
import type { TokenSource } from './token-source';

/** In milliseconds. */
const TIME_TO_CONSENT = 30 * 60_000;

interface Ticket {
  verifier: string;
  redirectUri: string;
  until: number;
}

export interface Consent {
  /** Where the person gives it. */
  url: string;
  /** Comes back with the code, and tells it from one that somebody else has asked for. */
  state: string;
  /** For `finishConsent`. It is encrypted. */
  ticket: string;
}

const random = (): string => randomBytes(32).toString('base64url');

export async function beginConsent({ client, seal }: TokenSource, redirectUri: string): Promise<Consent> {
  const [verifier, state] = [random(), random()];
  const url = new URL(client.authorizeUrl ?? '');
  const parameters = {
    response_type: 'code',
    client_id: client.id,
    redirect_uri: redirectUri,
    state,
    code_challenge: hash('sha256', verifier, 'base64url'),
    code_challenge_method: 'S256',
    ...(client.scope && { scope: client.scope }),
    // OpenID Connect gives a refresh token only to a request that asks for consent.
    ...(/\boffline_access\b/.test(client.scope ?? '') && !url.searchParams.has('prompt') && { prompt: 'consent' }),
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  const ticket: Ticket = { verifier, redirectUri, until: Date.now() + TIME_TO_CONSENT };
  return { url: url.href, state, ticket: await seal.close(ticket) };
}

/** Returns whether the sign-in will last: the server has given a refresh token, or one that does not expire. */
export async function finishConsent(
  source: TokenSource,
  transport: Transport,
  sealed: string,
  code: string,
): Promise<boolean> {
  const ticket = await source.seal.open<Partial<Ticket>>(sealed);
  const { verifier, redirectUri = '', until = 0 } = ticket ?? {};
  if (!verifier || until < Date.now()) throw new ProblemError(problem('data', 'consent-expired'));
  const grant = { grant_type: 'authorization_code', code, redirect_uri: redirectUri, code_verifier: verifier };
  const tokens = await source.client.request(transport, grant);
  await source.keep(tokens);
  return tokens.refresh !== undefined || tokens.expiresAt === null;
}
