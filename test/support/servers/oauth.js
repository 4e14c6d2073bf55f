// A real OAuth 2 server, and an ERP that takes its tokens.
const { once } = require('node:events');
const http = require('node:http');
const { startTarget } = require('./target');

const CLIENT = { user: 'shop-client', secret: 'a+b/c=%d_secret' };

/** A person agrees by pressing the one button at `/interaction/…`. Refresh tokens rotate, and a second use revokes all. */
async function startOAuth({ redirectUris, lifetime }) {
  const { default: Provider } = await import('oidc-provider');
  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const day = 86_400;
  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT.user,
        client_secret: CLIENT.secret,
        redirect_uris: redirectUris,
        grant_types: ['authorization_code', 'refresh_token', 'client_credentials'],
      },
    ],
    scopes: ['openid', 'offline_access', 'orders'],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    clockTolerance: 0,
    cookies: { keys: ['test'] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: {
      AccessToken: () => oauth.lifetime,
      ClientCredentials: () => oauth.lifetime,
      RefreshToken: day,
      Grant: day,
      Session: day,
      Interaction: day,
      IdToken: day,
    },
  });
  provider.on('grant.success', ({ body, oidc }) => oauth.granted.push({ type: oidc.params.grant_type, ...body }));
  provider.on('grant.error', (_, error) => oauth.errors.push(error.error));
  provider.use(async (context, next) => {
    if (context.path === '/token') await oauth.beforeToken?.();
    await next();
    if (context.path === '/token') await oauth.afterToken?.();
  });

  async function interact(request, response) {
    if (request.method === 'GET')
      return response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<form method="post"><button>Agree</button></form>');
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'owner', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    oauth.grantId = await grant.save();
    return provider.interactionFinished(request, response, {
      login: { accountId: 'owner' },
      consent: { grantId: oauth.grantId },
    });
  }
  const serve = provider.callback();
  server.on(
    'request',
    (request, response) => void (request.url.startsWith('/interaction/') ? interact : serve)(request, response),
  );

  const find = async (token) => (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token);
  const erp = await startTarget(async (_, { headers }) =>
    (await find(headers.authorization?.slice(7) ?? '')) ? 200 : 401,
  );
  const oauth = {
    erp,
    lifetime,
    granted: [],
    errors: [],
    settings: { url: erp.url, auth: 'oauth2', tokenUrl: `${url}/token`, scope: 'orders' },
    consentSettings: {
      url: erp.url,
      auth: 'oauth2',
      tokenUrl: `${url}/token`,
      authorizeUrl: `${url}/auth`,
      scope: 'openid offline_access orders',
    },
    revokeAccessToken: async () => (await find(oauth.granted.at(-1).access_token)).destroy(),
    revokeConsent: () =>
      Promise.all([provider.AccessToken, provider.RefreshToken].map((kind) => kind.revokeByGrantId(oauth.grantId))),
    /** Does what a browser would, and returns the code. */
    async agree(start) {
      const cookies = new Map();
      for (let next = new URL(start); ;) {
        if (next.origin !== url) return next.searchParams.get('code');
        const method = next.pathname.startsWith('/interaction/') ? 'POST' : 'GET';
        const { headers } = await fetch(next, {
          method,
          redirect: 'manual',
          headers: { cookie: [...cookies.values()].join('; ') },
        });
        for (const line of headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
        next = new URL(headers.get('location'), next);
      }
    },
    close() {
      server.close().closeAllConnections();
      erp.close();
    },
  };
  return oauth;
}

module.exports = { CLIENT, startOAuth };
