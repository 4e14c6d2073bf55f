import type { Host } from '../app/host';
import { createLogin, type Login } from '../client/login';

/** What the console and the widget have in common: no editor around them, and so a sign-in of their own. */
export function standaloneHost(kind: 'console' | 'widget'): Host & { login: Login } {
  // Every script of the views is served from `<httpAdminRoot>dispatch/`.
  const adminRoot = new URL(/* @vite-ignore */ '../', import.meta.url);
  const login = createLogin(adminRoot);
  return { kind, adminRoot, languages: navigator.languages, token: login.token, login };
}
