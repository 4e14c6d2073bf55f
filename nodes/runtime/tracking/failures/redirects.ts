// Tells whether a reply came from behind a redirect. HTTP Request's `msg.redirectList` cannot: it has no statuses, and
// all requests that one node has under way share it. So the replies are observed in Node.js's HTTP client.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';

const CHANNEL = 'http.client.response.finish';

/** HTTP Request's client library gives all replies to one request the same `redirectUrls`. */
type Reply = IncomingMessage & { redirectUrls?: object; req?: ClientRequest };

export interface Redirect {
  status: number;
  /** The method and path of the request that was redirected. */
  method: string;
  path: string;
}

const repliesByHeaders = new WeakMap<object, Reply>();
const redirectsByRequest = new WeakMap<object, Redirect[]>();

function observe(event: unknown): void {
  const { request, response } = event as { request: ClientRequest; response: Reply };
  repliesByHeaders.set(response.headers, response);
  const { statusCode: status = 0 } = response;
  if (status < 300 || status > 399 || !response.headers.location) return;
  // The library has not seen the reply yet.
  process.nextTick(() => {
    const { redirectUrls: key } = response;
    const redirect = { status, method: request.method, path: request.path };
    if (key) redirectsByRequest.set(key, [...(redirectsByRequest.get(key) ?? []), redirect]);
  });
}

/** Returns the function that stops observing. */
export function observeRedirects(): () => void {
  subscribe(CHANNEL, observe);
  return () => unsubscribe(CHANNEL, observe);
}

/** The request, as it was sent, whose reply has these `msg.headers`. */
export const requestBehind = (headers: unknown): ClientRequest | undefined =>
  repliesByHeaders.get(headers as object)?.req;

/** The redirects that led to the reply whose `msg.headers` these are. */
export function redirectsBefore(headers: unknown): Redirect[] {
  const key = repliesByHeaders.get(headers as object)?.redirectUrls;
  return (key && redirectsByRequest.get(key)) ?? [];
}
