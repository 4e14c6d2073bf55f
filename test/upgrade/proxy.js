const { request } = require('../support/node-red/node-red');
const { startTarget } = require('../support/servers/target');

/**
 * Starts a server between the example flows and their stand-in targets, which are flows of the same Node-RED. The
 * examples call the port that `PORT` names, so give Node-RED `proxy.env`.
 */
async function startProxy(nodeRedPort) {
  async function forward(body, { url, headers }) {
    const key = { 'idempotency-key': headers['idempotency-key'] ?? '' };
    const answer = await request('POST', `http://127.0.0.1:${nodeRedPort}${url}`, body, key);
    return { status: answer.status, body: answer.body };
  }
  const proxy = await startTarget(forward);
  return Object.assign(proxy, { forward, env: { PORT: new URL(proxy.url).port } });
}

module.exports = { startProxy };
