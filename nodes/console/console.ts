// Serves the console at `<httpAdminRoot>dispatch/`, and with it the scripts that the sidebar and the widget load.
// Node-RED's own `resources/` route would not do, because it is absent when the editor is disabled.
import type { Request } from 'express';
import type { NodeAPI } from 'node-red';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const root = join(__dirname, '../../../resources');

const headers = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

const searchOf = ({ url }: Request): string => (url.includes('?') ? url.slice(url.indexOf('?')) : '');

export default function serveConsole(RED: NodeAPI): void {
  // Redirects are relative, so that they hold behind a proxy that adds a prefix.
  RED.httpAdmin.get('/dispatch', (request, response) => {
    if (request.path.endsWith('/')) response.sendFile('index.html', { root, headers });
    else response.redirect(`dispatch/${searchOf(request)}`);
  });

  for (const file of readdirSync(root)) {
    RED.httpAdmin.get(`/dispatch/${file}`, (_, response) => response.sendFile(file, { root, headers }));
  }

  // An identity provider's sign-in ends at the editor's address. With no editor there, the console completes it.
  if (RED.settings.disableEditor && RED.settings.adminAuth?.type === 'strategy') {
    RED.httpAdmin.get('/', (request, response, next) => {
      if (request.query.code || request.query.access_token) response.redirect(`dispatch/${searchOf(request)}`);
      else next();
    });
  }
}
