// The checks that signing senders share.
import { createHmac, hash, timingSafeEqual, type BinaryLike } from 'node:crypto';
import { problem, type Problem } from '../model/problems/problem';
import type { Sender } from './sender';

/** How many seconds a signed time may differ from ours. Stripe, Slack and Standard Webhooks all allow this. */
export const TOLERANCE = 300;

export const unsigned = (header: string): Problem => problem('data', 'signature-missing', { header });

export function hmacOf(key: BinaryLike, parts: BinaryLike[], algorithm = 'sha256'): Buffer {
  const hmac = createHmac(algorithm, key);
  for (const part of parts) hmac.update(part);
  return hmac.digest();
}

/** Compares digests, so that the time taken tells nothing of an expected value, not even its length. */
export function anyEqual(given: string[], expected: string[]): boolean {
  const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer');
  const wanted = expected.map(digestOf);
  return given.map(digestOf).some((digest) => wanted.some((each) => timingSafeEqual(digest, each)));
}

export const signatureProblem = (given: string[], expected: string[]): Problem | undefined =>
  anyEqual(given, expected) ? undefined : problem('data', 'signature-wrong');

/** `time` is in seconds since 1970. */
export function timeProblem(time: string): Problem | undefined {
  const isFresh = Math.abs(Date.now() / 1000 - Number(time)) <= TOLERANCE;
  return isFresh ? undefined : problem('data', 'signature-stale', { minutes: TOLERANCE / 60 });
}

/** For a sender that puts the HMAC-SHA256 of the body into one header, spelled as `spell` does. */
export const signsBody = (
  header: string,
  spell: (digest: Buffer) => string,
): Required<Pick<Sender, 'signatureHeaders' | 'verify'>> => ({
  signatureHeaders: [header],
  verify(request, secrets) {
    const given = request.header(header);
    if (!given) return unsigned(header);
    const expected = secrets.map((secret) => spell(hmacOf(secret, [request.bytes])));
    return signatureProblem([given], expected);
  },
});
