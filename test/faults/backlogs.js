// Prints what work on many records of 5 MB costs in a heap of 512 MB: node test/faults/backlogs.js [scenario …]
const fs = require('node:fs');
const path = require('node:path');
const { chosenDatabases } = require('../support/needs');
const { scratchFolder } = require('../support/node-red/node-red');
const { emptySchema } = require('../support/store/postgres');
const { until } = require('../support/wait');
const { LargeShop, scenarios } = require('./support/large-records');

const COUNTS = { drain: 200, handOver: 120, reprocess: 111, move: 100, list: 50 };

async function emptyStore(kind) {
  if (kind === 'PostgreSQL') return { kind, ...(await emptySchema()) };
  const folder = scratchFolder();
  return { kind, location: path.join(folder, 'dispatch.sqlite'), remove: () => fs.rmSync(folder, { recursive: true }) };
}

async function peaksOf(red) {
  const from = red.log.length;
  red.process.kill('SIGWINCH');
  return JSON.parse((await until(() => /peaks (.*)\n/.exec(red.log.slice(from))))[1]);
}

async function measure(kind, name) {
  const store = await emptyStore(kind);
  const nodeArgs = ['--require', require.resolve('./support/watch-stalls')];
  const shop = await LargeShop.open(store, { payload: 'lines', nodeArgs });
  try {
    const work = await scenarios[name](shop, COUNTS[name]);
    await shop.beside(() => Promise.resolve());
    await peaksOf(shop.red);
    const start = performance.now();
    const answers = await shop.beside(work);
    const seconds = (performance.now() - start) / 1000;
    const { stall, busy, heap } = await peaksOf(shop.red);
    const figures = {
      seconds,
      'slowest answer, ms': Math.max(...answers),
      'longest stall, ms': stall,
      'longest turn, processor ms': busy,
      'peak heap, MiB': heap,
    };
    return Object.fromEntries(Object.entries(figures).map(([label, value]) => [label, Math.round(value)]));
  } finally {
    await shop.red.stop();
    await store.remove();
  }
}

async function main(names) {
  const rows = {};
  for (const kind of chosenDatabases) {
    for (const name of names) rows[`${name} ${COUNTS[name]}, ${kind}`] = await measure(kind, name);
  }
  console.table(rows);
}

void main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(COUNTS));
