// SAP's OData services take a write only with a token that a GET has fetched, and with the cookies of that GET.
import type { CallRequest, Exchange, HttpReply } from '../exchange';

export const CSRF_HEADER = 'x-csrf-token';

export interface CsrfToken {
  /** Undefined if the target has given none. */
  value: string | undefined;
}

export class CsrfSession {
  private readonly cookies = new Map<string, string>();
  private token: CsrfToken | undefined;
  private pending: Promise<Exchange> | undefined;

  get secrets(): string[] {
    return [...this.cookies.values(), this.token?.value ?? ''];
  }

  get current(): CsrfToken | undefined {
    return this.token;
  }

  /** Fetches a token, once for all callers. Returns the answer if it has brought none. */
  async open(get: (headers: CallRequest['headers']) => Promise<Exchange>): Promise<Exchange | undefined> {
    const answer = await (this.pending ??= get({ [CSRF_HEADER]: 'Fetch' }).finally(() => (this.pending = undefined)));
    const value = answer.status === undefined ? undefined : [answer.headers[CSRF_HEADER]].flat()[0];
    if (!value || /^required$/i.test(value)) return answer;
    if (this.token?.value !== value) this.token = { value };
    return undefined;
  }

  /** The target has refused this one. */
  drop(token: CsrfToken | undefined): void {
    if (this.token !== token) return;
    this.token = undefined;
    this.cookies.clear();
  }

  addTo({ headers }: CallRequest, isWrite: boolean): void {
    const own = (headers.cookie?.split(/;\s*/) ?? []).filter((pair) => !this.cookies.has(pair.split('=')[0] ?? ''));
    const cookie = [...own, ...Array.from(this.cookies, ([name, value]) => `${name}=${value}`)].join('; ');
    if (cookie) headers.cookie = cookie;
    if (isWrite && this.token?.value) headers[CSRF_HEADER] = this.token.value;
  }

  /** A read that has left before the token was fetched has a session of its own, which must not replace the token's. */
  keepCookies({ headers }: HttpReply, sentWith: CsrfToken | undefined, isFetch: boolean): void {
    if (!isFetch && (!sentWith || sentWith !== this.token)) return;
    for (const line of [headers['set-cookie'] ?? []].flat()) {
      const [, name, value] = /^\s*([^=;\s]+)=([^;]*)/.exec(line) ?? [];
      if (name && value) this.cookies.set(name, value);
      else if (name) this.cookies.delete(name);
    }
  }
}
