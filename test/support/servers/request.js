// The tests' HTTP client. It does without `fetch`, which takes several times the processor time for each call.
const http = require('node:http');

/** Sends text and Buffers as they are, and anything else as JSON. Returns `{status, headers, bytes}`. */
async function exchange(method, url, body, headers) {
  const raw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
  const content = raw ? body : JSON.stringify(body);
  const sent = { accept: '*/*', ...(method !== 'GET' && { 'content-type': 'application/json' }), ...headers };
  const response = await new Promise((resolve, reject) => {
    http
      .request(url, { method, headers: sent }, resolve)
      .on('error', reject)
      // With a string, Node.js would encode the headers as UTF-8 too.
      .end(typeof content === 'string' ? Buffer.from(content) : content);
  });
  const bytes = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: new Headers(response.headers), bytes };
}

/** The same with a `body`, which is text or parsed JSON. */
async function request(...given) {
  const { status, headers, bytes } = await exchange(...given);
  const text = new TextDecoder().decode(bytes);
  return { status, headers, body: headers.get('content-type')?.includes('json') ? JSON.parse(text) : text };
}

module.exports = { exchange, request };
