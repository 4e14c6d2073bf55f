// Erasure in stores of two sizes, through the API of a Node-RED that has just started.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { fn, node, rawIn, result, route, signal, tab } = require('../../support/flows/flows');
const { openEngine } = require('../../support/store/engine');
const { query } = require('../../support/store/postgres');
const { indexAll } = require('../../support/store/text-index');
const { interleave } = require('../measure');
const { slowestDuring } = require('../acknowledgements');
const { withNodeRed } = require('../node-red');
const { order } = require('../workload');

const PAGE = 500;
const CUSTOMERS_PER_RUN = 5000;
const SOURCE = `const from = msg.run.page ?? flow.get('count') ?? 0;
  const payload = Array.from({ length: ${PAGE} }, (_, n) =>
    ({ ...${JSON.stringify(order(1))}, id: 'Customer-' + (from + n), email: from + n + '@example.org' }));
  flow.set('count', from + ${PAGE});
  return { payload, nextPage: (from + ${PAGE}) % ${CUSTOMERS_PER_RUN} ? from + ${PAGE} : undefined };`;

const keyed = { key: 'id', searchFields: [{ name: 'E-mail', field: 'email' }] };
const flows = tab(
  node('trigger', 'dispatch-trigger', { vanished: 'ignore', shrinkLimit: 100, to: 'source' }),
  fn('source', SOURCE, 'customers'),
  route('customers', 'end', keyed),
  rawIn('/orders', 'orders'),
  route('orders', 'end', keyed),
  rawIn('/paid', 'paid'),
  signal('paid', [], { value: 'id', each: '$[*]' }),
  result('end'),
);

async function megabytesAt(location) {
  if (!location.startsWith('postgres')) return fs.statSync(location).size / 1e6;
  const schema = new URL(location).searchParams.get('schema');
  const [{ size }] = await query(
    location,
    `select sum(pg_total_relation_size(oid)) as size from pg_class where relkind = 'r' and relnamespace = '${schema}'::regnamespace`,
  );
  return size / 1e6;
}

/** Each customer has a record, a remembered key and a signal. One message in a thousand cannot be read. */
const fill = ({ location, megabytes }) =>
  withNodeRed(flows, location, async (red) => {
    for (let count = 0; count === 0 || (await megabytesAt(location)) < megabytes; count += CUSTOMERS_PER_RUN) {
      const { id } = (await red.api('POST', 'routes/customers/runs', { type: 'full' })).body;
      const ids = Array.from({ length: CUSTOMERS_PER_RUN }, (_, n) => ({ id: `Customer-${count + n}` }));
      await red.post('/paid', ids);
      for (let n = 0; n < CUSTOMERS_PER_RUN / 1000; n++)
        await red.post('/orders', JSON.stringify(order(n)).slice(0, -9));
      while ((await red.get(`runs/${id}`)).status !== 'completed') await sleep(50);
    }
  });

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

let customer = 0;

function clientOf(red) {
  async function erase(search, dryRun, expected) {
    const { body } = await red.api('POST', 'erase', { search, dryRun });
    assert.deepEqual([body.operations, body.others], expected, JSON.stringify(body));
  }
  return {
    preview: () => erase(`customer-${customer + 1}`, true, [1, 2]),
    key: () => erase(`customer-${++customer}`, false, [1, 2]),
    nothing: () => erase('nobody@example.org', false, [0, 0]),
    async clean() {
      while ((await red.get('erasures')).files.scrubbing) await sleep(10);
    },
  };
}

/** In milliseconds. */
const durations = ({ location }) =>
  withNodeRed(flows, location, async (red) => {
    const { preview, key, nothing, clean } = clientOf(red);
    for (let round = 0; round < 5; round++) await preview();
    const found = { preview: await timed(preview), key: await timed(key) };
    found.firstClean = found.key + (await timed(clean));
    found.nothing = await timed(nothing);
    await clean();
    return { ...found, clean: await timed(() => key().then(clean)) };
  });

/** The longest wait of any of eight senders, from a preview until the files are clean of three erasures. */
const slowestAcknowledgement = ({ location }) =>
  withNodeRed(flows, location, async (red) => {
    const { preview, key, nothing, clean } = clientOf(red);
    return slowestDuring(red, async () => {
      for (const work of [preview, key, nothing, clean, key, clean]) await work();
    });
  });

async function erasure({ stores: { small, large } }) {
  for (const store of [small, large]) {
    await fill(store);
    // Otherwise only the large one would still be indexing while it is measured.
    const engine = openEngine({ location: store.location, cleanUps: [] });
    await indexAll(engine).finally(() => engine.close());
  }
  const found = await interleave({ small: () => durations(small), large: () => durations(large) }, 7);
  const waits = [];
  for (let round = 0; round < 3; round++) waits.push(await slowestAcknowledgement(large));
  return { ...found, slowest: Math.max(...waits) };
}

module.exports = { erasure };
