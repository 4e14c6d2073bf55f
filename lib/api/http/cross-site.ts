// Detects cross-site request forgery. Any page can make a browser post to any address, but not forge these headers.
import type { IncomingHttpHeaders } from 'node:http';

export function isCrossSite(headers: IncomingHttpHeaders): boolean {
  const { origin, host, 'sec-fetch-site': site, 'x-forwarded-host': forwarded } = headers;
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  // Over plain HTTP there is only Origin, and a proxy may have changed Host. Another site could add a header of its own
  // only after a preflight request, which the API never grants.
  if (origin === undefined || headers['x-requested-with'] !== undefined) return false;
  const hosts = [host, ...String(forwarded ?? '').split(',')].map((name) => name?.trim().toLowerCase());
  return !URL.canParse(origin) || !hosts.filter(Boolean).includes(new URL(origin).host);
}
