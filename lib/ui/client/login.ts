// Node-RED's own sign-in, for pages outside the editor.

/** The answer of `auth/login`. */
export interface LoginOffer {
  type?: 'credentials' | 'strategy';
  prompts?: { type: string; label?: string; url?: string }[];
  loginMessage?: string;
}

export interface Login {
  token: () => string | undefined;
  offer: () => Promise<LoginOffer>;
  signIn: (username: string, password: string) => Promise<'accepted' | 'refused' | 'throttled'>;
  /** Signs in at an identity provider, in a window of its own. */
  visit: (url?: string) => void;
  /** Completes a sign-in that came back from an identity provider with these parameters. */
  arrive: (parameters: URLSearchParams) => Promise<void>;
  /** Takes effect in this browser at once. Node-RED is told as soon as it can be reached from this page. */
  signOut: () => void;
  /** Drops a token that is no longer valid. */
  forget: (token: string) => void;
  /** Reports a sign-in or sign-out in any widget or tab. Returns a function that unsubscribes. */
  onChange: (listener: () => void) => () => void;
}

/** Milliseconds between tries to revoke a token. */
const REVOKE_PAUSE = 3000;

const tokenIn = (stored: string | null): string | undefined =>
  (JSON.parse(stored ?? 'null') as { access_token?: string } | null)?.access_token;

export function createLogin(adminRoot: URL): Login {
  const suffix = adminRoot.pathname.slice(0, -1).replaceAll('/', '-');
  // Whoever is signed in to the editor is signed in here. Our own token is kept apart, because the editor
  // throws away the token of a user who may not read flows.
  const editorKey = `auth-tokens${suffix}`;
  const ownKey = `dispatch-token${suffix}`;
  const token = (): string | undefined => tokenIn(localStorage.getItem(ownKey) ?? localStorage.getItem(editorKey));
  let visiting: AbortController | undefined;

  function keep(accessToken: string | undefined): void {
    if (accessToken) localStorage.setItem(ownKey, JSON.stringify({ access_token: accessToken }));
    else localStorage.removeItem(ownKey);
    // The browser tells only other tabs.
    window.dispatchEvent(new StorageEvent('storage', { key: ownKey }));
  }

  const post = (call: string, body: object, headers?: Record<string, string>): Promise<Response> =>
    fetch(new URL(call, adminRoot), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      keepalive: true,
    });

  async function revoke(given: string): Promise<void> {
    const response = await post('auth/revoke', { token: given }, { authorization: `Bearer ${given}` }).catch(
      () => null,
    );
    if (!response || response.status >= 500) setTimeout(() => void revoke(given), REVOKE_PAUSE);
  }

  return {
    token,
    offer: async () => (await (await fetch(new URL('auth/login', adminRoot))).json()) as LoginOffer,

    async signIn(username, password) {
      // An empty scope stands for all that the user may do. `*` or `read` would be refused to a clerk.
      const grant = { client_id: 'node-red-editor', grant_type: 'password', scope: '', username, password };
      const response = await post('auth/token', grant);
      const text = await response.text();
      if (!response.ok) return text.includes('Too many login attempts') ? 'throttled' : 'refused';
      keep(tokenIn(text));
      return 'accepted';
    },

    // Node-RED always sends the browser back to the editor, which stores the token. Storage is the one channel
    // between the two windows that an identity provider cannot cut.
    visit(url = 'auth/strategy') {
      const popup = window.open(new URL(url, adminRoot), 'dispatch-sign-in', 'popup,width=560,height=720');
      visiting?.abort();
      visiting = new AbortController();
      const arrived = ({ key, newValue }: StorageEvent): void => {
        if (!newValue || (key !== editorKey && key !== ownKey)) return;
        visiting?.abort();
        popup?.close();
        keep(tokenIn(newValue));
      };
      window.addEventListener('storage', arrived, { signal: visiting.signal });
    },

    async arrive(parameters) {
      // Node-RED puts base64 into the address unescaped, so its plus signs read as spaces.
      const [code, given] = ['code', 'access_token'].map((name) => parameters.get(name)?.replaceAll(' ', '+'));
      // Version 4 sends the token itself, and version 5 a code to exchange for it.
      if (given) keep(given);
      const response = code ? await post('auth/token', { code }) : undefined;
      if (response?.ok) keep(((await response.json()) as { accessToken: string }).accessToken);
    },

    signOut() {
      const tokens = new Set([ownKey, editorKey].map((key) => tokenIn(localStorage.getItem(key))));
      for (const each of tokens) if (each) void revoke(each);
      localStorage.removeItem(editorKey);
      keep(undefined);
    },

    forget(invalid) {
      if (tokenIn(localStorage.getItem(ownKey)) === invalid) keep(undefined);
    },

    onChange(listener) {
      const changed = ({ key }: StorageEvent): void => {
        if (key === ownKey || key === editorKey) listener();
      };
      window.addEventListener('storage', changed);
      return () => window.removeEventListener('storage', changed);
    },
  };
}
