import type { Sender } from './sender';
import { signsBody } from './signature';

export const shopify: Sender = {
  ...signsBody('x-shopify-hmac-sha256', (digest) => digest.toString('base64')),
  // An event's id is shared by all topics that one action sets off, so only the webhook's id names a delivery.
  deliveryId: (request) => request.header('x-shopify-webhook-id'),
  vouchesForIds: true,
  deadline: 5000,
};
