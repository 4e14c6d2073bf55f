const assert = require('node:assert/strict');
const { Engine } = require('../../../dist/lib/engine/engine');
const { readSettings } = require('../../../dist/lib/engine/settings');
const { editEntries } = require('../../../dist/lib/tables/edit');
const { lookUp } = require('../../../dist/lib/tables/look-up');
const { rawIn, result, route, tab } = require('../../support/flows/flows');
const { slowestDuring } = require('../acknowledgements');
const { withNodeRed } = require('../node-red');

const table = 'articles';
const entryAt = (n) => ({ key: `SKU-${String(n).padStart(7, '0')}`, value: String(40_000_000 + n) });
/** Visits each of `count` numbers once, in no order that an index would like. */
const scattered = (n, count) => (n * 104_729) % count;

async function withEngine(location, work) {
  const engine = new Engine(readSettings({ database: location }, '.', {}));
  try {
    await engine.flush();
    return await work(engine);
  } finally {
    await engine.close();
  }
}

const fill = ({ location, count }) =>
  withEngine(location, async (engine) => {
    for (let from = 0; from < count; from += 1000) {
      const entries = Array.from({ length: 1000 }, (_, n) => entryAt(from + n));
      await editEntries(engine, table, entries, {});
    }
    return true;
  });

/** One after another, as a map makes them. */
const lookUps = ({ location, count }) =>
  withEngine(location, async (engine) => {
    async function timeOf(from, rounds) {
      const began = performance.now();
      for (let n = from; n < from + rounds; n++) {
        const { key, value } = entryAt(scattered(n, count));
        assert.deepEqual(await lookUp(engine, [{ table, key }]), [value]);
      }
      return ((performance.now() - began) * 1000) / rounds;
    }
    await timeOf(0, 2000);
    const time = await timeOf(2000, 18_000);
    global.gc();
    return { time, memory: process.memoryUsage.rss() / 1e6 };
  });

/** The longest wait of any of eight senders, from the preview to the end of the import. */
const importing = ({ location, count }) =>
  withNodeRed(
    tab(rawIn('/orders', 'orders'), route('orders', 'end', { key: 'id' }), result('end')),
    location,
    async (red) => {
      const rows = Array.from({ length: count }, (_, n) => Object.values(entryAt(scattered(n, count))).join(';'));
      const base64 = Buffer.from(['Key;Value', ...rows].join('\r\n')).toString('base64');
      let seconds;
      const slowest = await slowestDuring(red, async () => {
        await red.api('POST', 'tables/imported/import', { base64, preview: true });
        const began = performance.now();
        assert.equal((await red.api('POST', 'tables/imported/import', { base64 })).body.added, count);
        seconds = (performance.now() - began) / 1000;
      });
      return { slowest, seconds };
    },
  );

module.exports = { fill, importing, lookUps };
