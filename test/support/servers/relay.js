// A TCP relay on loopback that can fail as a network does.
const events = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');

/** Hands a socket's bytes to `forward` no faster than the relay's rate, and reads no more meanwhile. */
function pace(relay, socket, forward) {
  let freeAt = 0;
  socket.on('data', async (bytes) => {
    const now = performance.now();
    // Timers fire late, so the link may catch up on a few milliseconds.
    freeAt = Math.max(freeAt, now - 20) + (bytes.length * 8000) / relay.bitsPerSecond;
    if (freeAt > now) {
      socket.pause();
      await sleep(freeAt - now);
      socket.resume();
    }
    forward(bytes);
  });
}

/** Returns a relay to the server of `url`, with the `url` that leads through it. */
async function relayTo(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  const relay = {
    /** While set, connections stay open and carry nothing. */
    silent: false,
    /** In each direction of each connection. */
    bitsPerSecond: Infinity,
    /** Milliseconds that are added to the way to the server. */
    delay: 0,
    /** May answer `cut` for bytes from the client: they reach the server, and the client never hears the answer. */
    onRequest: () => undefined,
    /** Breaks every connection. */
    reset() {
      for (const socket of sockets) socket.destroy();
    },
    close() {
      server.close();
      relay.reset();
    },
  };
  const server = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    let cut = false;
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.on('error', () => undefined);
    }
    // After a cut, the server still gets to the end of what it has been sent.
    client.on('close', () => relay.silent || (cut ? upstream.end() : upstream.destroy()));
    upstream.on('close', () => relay.silent || client.destroy());
    pace(relay, client, (bytes) => {
      cut ||= relay.onRequest(bytes) === 'cut';
      if (relay.silent) return;
      if (relay.delay > 0) setTimeout(() => upstream.write(bytes), relay.delay);
      else upstream.write(bytes);
    });
    pace(relay, upstream, (bytes) => (cut ? client.destroy() : relay.silent || client.write(bytes)));
  });
  await events.once(server.listen(0, '127.0.0.1'), 'listening');
  const through = Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` });
  // `onRequest` must be able to read the statements.
  if (!through.searchParams.has('sslmode')) through.searchParams.set('sslmode', 'disable');
  relay.url = through.href;
  return relay;
}

module.exports = { relayTo };
