import type { BinaryLike } from 'node:crypto';
import { problem } from '../model/problems/problem';
import type { Sender, SenderRequest } from './sender';
import { hmacOf, signatureProblem, timeProblem, unsigned } from './signature';

/** Svix sends the same headers under its own name. */
const headerOf = (request: SenderRequest, name: string): string | undefined =>
  request.header(`webhook-${name}`) ?? request.header(`svix-${name}`);

export const keyOf = (secret: string): Buffer => Buffer.from(secret.replace(/^whsec_/, ''), 'base64');

export const signatureOf = (key: Buffer, id: string, time: string, body: BinaryLike): string =>
  `v1,${hmacOf(key, [`${id}.${time}.`, body]).toString('base64')}`;

export const standardWebhooks: Sender = {
  signatureHeaders: ['webhook-signature', 'svix-signature'],
  verify(request, secrets) {
    const [given, id, time] = ['signature', 'id', 'timestamp'].map((name) => headerOf(request, name));
    if (!given || !id || !time) return unsigned(`webhook-${given ? (id ? 'timestamp' : 'id') : 'signature'}`);
    // A secret that is not Base64 may decode to nothing, and anyone can sign with that.
    const keys = secrets.map(keyOf).filter((key) => key.length > 0);
    if (keys.length === 0) return problem('flow', 'secret-missing');
    const expected = keys.map((key) => signatureOf(key, id, time, request.bytes));
    return signatureProblem(given.split(' '), expected) ?? timeProblem(time);
  },
  deliveryId: (request) => headerOf(request, 'id'),
  vouchesForIds: true,
  deadline: 15_000,
};
