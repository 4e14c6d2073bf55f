// Signs what a call sends, as the senders of the same names check it.
import { randomUUID } from 'node:crypto';
import { readHeaderName } from '../../model/config/call-settings';
import { CHOICES, isBlank, readChoice, SENDER_SETTINGS } from '../../model/config/node-settings';
import { problem, ProblemError } from '../../model/problems/problem';
import { hmacOf } from '../../senders/signature';
import { keyOf, signatureOf } from '../../senders/standard-webhooks';
import type { CallRequest } from '../exchange';

/** `id` is the same whenever the same write is sent again. */
export type Signer = (request: CallRequest, id?: string) => void;

const BASE64 = /^(?:whsec_)?[\w+/-]+={0,2}$/;

/** Throws if the settings are invalid. */
export function signerOf(saved: Record<string, unknown>, secret: string | undefined): Signer | undefined {
  const kind = readChoice('sign', saved.sign, CHOICES.sign);
  if (kind === 'none') return undefined;
  if (secret === undefined) throw new ProblemError(problem('flow', 'signing-secret-missing'));
  if (kind === 'hmac') {
    const header = readHeaderName(isBlank(saved.hmacHeader) ? SENDER_SETTINGS.hmacHeader : saved.hmacHeader);
    const algorithm = readChoice('hmacAlgorithm', saved.hmacAlgorithm, CHOICES.hmacAlgorithm);
    return ({ headers, body = '' }) => void (headers[header] = hmacOf(secret, [body], algorithm).toString('hex'));
  }
  const key = keyOf(secret);
  if (!BASE64.test(secret) || key.length === 0) throw new ProblemError(problem('flow', 'signing-secret-invalid'));
  return ({ headers, body = '' }, given) => {
    const id = (headers['webhook-id'] ??= given ?? randomUUID());
    const time = (headers['webhook-timestamp'] = String(Math.floor(Date.now() / 1000)));
    headers['webhook-signature'] = signatureOf(key, id, time, body);
  };
}
