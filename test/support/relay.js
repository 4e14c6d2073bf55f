// A TCP relay on loopback that can fail as a network does.
const events = require('node:events');
const net = require('node:net');

/** Returns a relay to the server of `url`, with the `url` that leads through it. */
async function relayTo(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  const relay = {
    /** While set, connections stay open and carry nothing. */
    silent: false,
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
      socket.on('close', () => relay.silent || (socket === client ? upstream : client).destroy());
    }
    client.on('data', (bytes) => {
      cut ||= relay.onRequest(bytes) === 'cut';
      if (!relay.silent) upstream.write(bytes);
    });
    upstream.on('data', (bytes) => (cut ? client.destroy() : relay.silent || client.write(bytes)));
  });
  await events.once(server.listen(0, '127.0.0.1'), 'listening');
  relay.url = Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` }).href;
  return relay;
}

module.exports = { relayTo };
