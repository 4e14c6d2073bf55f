// Ports for servers in other processes, which cannot be handed an open socket and may restart on the same port.
const { randomInt } = require('node:crypto');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');

/** Below the range from which systems give ports to outgoing connections and to `listen(0)`. */
const RANGE = [20_000, 32_768];

/**
 * Returns a TCP port on which nothing listens, and which no other test process gets while this one lives.
 * The UDP port of the same number serves as the lock.
 */
async function freePort() {
  for (;;) {
    const port = randomInt(...RANGE);
    const lock = dgram.createSocket('udp4').unref();
    try {
      await once(lock.bind({ port, address: '127.0.0.1', exclusive: true }), 'listening');
      const probe = net.createServer().listen(port, '127.0.0.1');
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      lock.close();
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

module.exports = { freePort };
