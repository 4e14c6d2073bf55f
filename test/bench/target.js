// The target of the real job, in a process of its own. It counts what it is sent to each path.
const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');

const CALLS = ['customer', 'order', 'confirm'];

/**
 * Runs `work(url)`, which sends `total` orders, and checks that each of them has made each of the `calls` once. The target
 * answers after `delay` milliseconds, or else at once.
 */
async function withTarget(total, work, { calls = CALLS, delay = 0 } = {}) {
  const child = fork(__filename, [delay], { execArgv: [] });
  try {
    const [url] = await once(child, 'message');
    const result = await work(url);
    child.send('counts');
    const [counts] = await once(child, 'message');
    assert.deepEqual(counts, Object.fromEntries(calls.map((name) => [`/${name}`, total])));
    return result;
  } finally {
    child.kill();
  }
}

function serve(delay) {
  const counts = {};
  const server = http.createServer((request, response) => {
    request.resume().on('end', () => {
      counts[request.url] = (counts[request.url] ?? 0) + 1;
      const body = `{"id":${counts[request.url]}}`;
      const answer = () =>
        response.writeHead(201, { 'content-type': 'application/json', 'content-length': body.length }).end(body);
      if (delay > 0) setTimeout(answer, delay);
      else answer();
    });
  });
  server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}`));
  process.on('message', () => process.send(counts)).on('disconnect', () => process.exit());
}

module.exports = { CALLS, withTarget };

if (require.main === module) serve(Number(process.argv[2]));
