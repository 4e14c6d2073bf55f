// Any sender that puts an HMAC of the body into a header.
import { CHOICES, isBlank, readChoice, SETTINGS } from '../model/config/node-settings';
import type { Sender } from './sender';
import { hmacOf, signatureProblem, unsigned } from './signature';

/** Such as `sha256=`. The padding at the end of Base64 is none. */
const LABEL = /^[\w-]{1,16}=(?=[^=])/;

function spellings(digest: Buffer): string[] {
  const hex = digest.toString('hex');
  return [hex, hex.toUpperCase(), digest.toString('base64'), digest.toString('base64url')];
}

export function hmac({ hmacHeader, hmacAlgorithm }: Record<string, unknown>): Sender {
  const header = (isBlank(hmacHeader) ? SETTINGS.dispatch.hmacHeader : String(hmacHeader)).trim().toLowerCase();
  const algorithm = readChoice('hmacAlgorithm', hmacAlgorithm, CHOICES.hmacAlgorithm);
  return {
    signatureHeaders: [header],
    verify(request, secrets) {
      const given = request.header(header);
      if (!given) return unsigned(header);
      const expected = secrets.flatMap((secret) => spellings(hmacOf(secret, [request.bytes], algorithm)));
      return signatureProblem([given.replace(LABEL, '')], expected);
    },
  };
}
