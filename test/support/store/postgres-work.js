// Work that takes an engine through all that it asks of PostgreSQL, and what the server's log says about it.
const assert = require('node:assert/strict');
const { BUSY, COMPLETED, addRoute, openEngine } = require('./engine');

const RETRY_DELAY = 200;

/** Sends twelve records through the queue, each with a retry whose due time pg-boss keeps. Returns the engine. */
async function deliverWithRetries(store, mark = '') {
  const engine = openEngine(store);
  const records = Array.from({ length: 12 }, (_, number) => ({ number, text: `${mark} Größe 😀 C:\\new 'it' 50%_` }));
  const refused = new Set();
  const target = ({ number }) => (refused.has(number) ? COMPLETED : refused.add(number) && BUSY);
  const route = addRoute(engine, { concurrency: 2, retryDelay: RETRY_DELAY }, target);
  await Promise.all(records.map((record) => route.send(record)));
  await route.reaches({ completed: 12 });
  const delivered = route.payloads().sort((a, b) => a.number - b.number);
  assert.deepEqual(
    delivered,
    records.flatMap((record) => [record, record]),
  );
  return engine;
}

const complaintsIn = (log) => log.split('\n').filter((line) => /\] (WARNING|ERROR|FATAL|PANIC): /.test(line));

module.exports = { complaintsIn, deliverWithRetries };
