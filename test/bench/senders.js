// HTTP senders on bare sockets, which leave the cores to the server. Every answer here fits one packet.
const net = require('node:net');
const { times } = require('./workload');

/** Each sender waits for its answer, and then sends `next()`, until that gives nothing. */
function sendAll({ port, senders, status, next }) {
  const sender = () =>
    new Promise((resolve, reject) => {
      const socket = net.connect({ port, host: '127.0.0.1', noDelay: true }).on('error', reject);
      const send = () => {
        const request = next();
        if (!request) return socket.end(resolve);
        const { path = '/orders', body, headers: more = {} } = request;
        const own = Object.entries(more).map(([name, value]) => `\r\n${name}: ${value}`);
        const headers = `host: localhost\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
        socket.write(`POST ${path} HTTP/1.1\r\n${headers}${own.join('')}\r\n\r\n${body}`);
      };
      socket.once('connect', send).on('data', (answer) => {
        if (answer.toString('latin1', 0, 12) === `HTTP/1.1 ${status}`) send();
        else reject(new Error(answer.toString()));
      });
    });
  return Promise.all(times(senders, sender));
}

const warmUpFor = (count) => Math.ceil(count / 3);

/**
 * Sends a third of `count` to warm up, and then `count`. Returns the rate until `finished(total)` has resolved, and the
 * milliseconds that a sender waited for each answer.
 */
async function sendCounted({ count, bodyOf, path, finished, ...target }) {
  let sent = 0;
  const upTo = (total) => sendAll({ ...target, next: () => sent < total && { path, body: bodyOf(sent++) } });
  const warmUp = warmUpFor(count);
  await upTo(warmUp);
  await finished(warmUp);
  const began = performance.now();
  await upTo(warmUp + count);
  const acknowledged = performance.now();
  await finished(warmUp + count);
  return {
    rate: (count * 1000) / (performance.now() - began),
    wait: ((acknowledged - began) * target.senders) / count,
  };
}

module.exports = { sendAll, sendCounted, warmUpFor };
