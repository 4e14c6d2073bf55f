import type { ErrorView } from '../../model/views';
import type { Host } from '../app/host';
import type { Words } from '../words/words';

export type Query = Record<string, string | number | undefined>;

/** Every failure is an Error whose message is fit to show. */
export interface Api {
  get<Answer>(call: string, query?: Query): Promise<Answer>;
  file(call: string, query?: Query): Promise<Blob>;
  /** A question that needs a body. Unlike `send`, it changes nothing. */
  ask<Answer>(call: string, body: object): Promise<Answer>;
  send<Answer>(method: 'POST' | 'PUT', call: string, body?: object): Promise<Answer>;
}

/** A call that hangs would otherwise leave old data on screen as if it were live. */
const READ_LIMIT = 30_000;

export function createApi(host: Host, { t, language }: Words, on: { acted(): void; refused(): void }): Api {
  async function request(call: string, query: Query, init: RequestInit): Promise<Response> {
    const url = new URL(`dispatch/api/${call}`, host.adminRoot);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, String(value));
    // Behind a proxy that changes Host, the second header tells the API that this is not another site's page.
    const headers = new Headers({ 'accept-language': language, 'x-requested-with': 'fetch' });
    const token = host.token();
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (init.body) headers.set('content-type', 'application/json');

    const response = await fetch(url, { ...init, headers, cache: 'no-store' }).catch((cause: unknown) => {
      throw new Error(t('error.unreachable'), { cause });
    });
    if (response.ok) return response;
    if (response.status === 401 && call !== 'session') on.refused();
    // Node-RED itself, or a proxy before it, refuses without a JSON body.
    const refusal = (await response.json().catch(() => ({}))) as Partial<ErrorView>;
    throw new Error(refusal.message ?? t('error.status', { status: String(response.status) }));
  }

  return {
    async get<Answer>(call: string, query: Query = {}) {
      return (await (await request(call, query, { signal: AbortSignal.timeout(READ_LIMIT) })).json()) as Answer;
    },
    async file(call, query = {}) {
      return (await request(call, query, {})).blob();
    },
    async ask<Answer>(call: string, body: object) {
      return (await (await request(call, {}, { method: 'POST', body: JSON.stringify(body) })).json()) as Answer;
    },
    async send<Answer>(method: string, call: string, body = {}) {
      try {
        return (await (await request(call, {}, { method, body: JSON.stringify(body) })).json()) as Answer;
      } finally {
        on.acted();
      }
    },
  };
}
