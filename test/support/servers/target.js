// A system that flows call, on loopback.
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return body;
  }
}

/**
 * `target.answer(body, call)` gives a status, or `{status, headers, body}`, or a promise of either.
 * `target.calls` lists what it was asked and what it answered.
 */
async function startTarget(answer = () => 200, port = 0) {
  const server = http.createServer((request, response) => {
    void (async () => {
      const raw = await text(request);
      const call = { body: parsed(raw), raw, url: request.url, headers: request.headers, at: Date.now() };
      target.calls.push(call);
      const given = await target.answer(call.body, call);
      const { status = 200, headers, body = '' } = typeof given === 'number' ? { status: given } : given;
      call.status = status;
      response
        .writeHead(status, headers)
        .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    })().catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const target = {
    answer,
    calls: [],
    url: `http://127.0.0.1:${server.address().port}`,
    /** The bodies that it answered with success. */
    booked: () => target.calls.filter(({ status }) => status < 300).map(({ body }) => body),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return target;
}

module.exports = { startTarget };
