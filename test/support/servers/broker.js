// Mosquitto in a process of its own, on loopback.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const mqtt = require('mqtt');
const { leaveOut } = require('../needs');
const { freePort, scratchFolder } = require('../node-red/node-red');
const { until } = require('../wait');

/** Debian puts it where only root's PATH looks. */
const program = [...process.env.PATH.split(path.delimiter), '/usr/sbin']
  .map((folder) => path.join(folder, 'mosquitto'))
  .find((file) => fs.existsSync(file));

const asText = (payload) => (typeof payload === 'string' ? payload : JSON.stringify(payload));

/** `context` is Mocha's `this`. `window` is how many messages may be unacknowledged, where 0 sets no limit. */
async function startBroker(context, window = 20) {
  if (!program) leaveOut(context, 'this test needs Mosquitto');
  const [port, folder] = [await freePort(), scratchFolder()];
  const settings = path.join(folder, 'mosquitto.conf');
  const lines = [`listener ${port} 127.0.0.1`, 'allow_anonymous true', 'max_queued_messages 0', 'set_tcp_nodelay true'];
  fs.writeFileSync(
    settings,
    [...lines, `max_inflight_messages ${window}`, 'log_type all', 'log_dest stderr', ''].join('\n'),
  );
  const server = spawn(program, ['-c', settings], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  await until(() => / running/.test(log), 'Mosquitto to start');
  const url = `mqtt://127.0.0.1:${port}`;
  const client = await mqtt.connectAsync(url);
  return {
    url,
    /** How often the broker has logged the text, such as `Received PUBACK from shop`. */
    count: (text) => log.split(text).length - 1,
    /** Resolves once the broker has them all. */
    async publish(topic, payloads, qos = 1, options = {}) {
      // Mosquitto takes only 20 unfinished QoS 2 messages from a client.
      const size = qos === 2 ? 10 : 500;
      for (let start = 0; start < payloads.length; start += size) {
        const some = payloads.slice(start, start + size);
        await Promise.all(some.map((payload) => client.publishAsync(topic, asText(payload), { qos, ...options })));
      }
    },
    async stop() {
      await client.endAsync(true);
      server.kill();
      await once(server, 'exit');
      fs.rmSync(folder, { recursive: true });
    },
  };
}

module.exports = { startBroker };
