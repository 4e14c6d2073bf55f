// Prints what one order costs at growing sizes: node test/faults/growth.js. It reads the peak from Linux's /proc.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { dispatch, rawIn, result, route, rule, tab } = require('../support/flows/flows');
const { NodeRed } = require('../support/node-red/node-red');

const LINES = {
  JSON: (size) => {
    const line = '{"sku":"K-5","name":"Kaffeemühle","quantity":2,"price":"19.90"}';
    return `{"id":1,"lines":[${Array(Math.floor(size / 65))
      .fill(line)
      .join()}]}`;
  },
  XML: (size) =>
    `<Order>${'<Line sku="K-5"><Name>Kaffeemühle</Name><Quantity>2</Quantity></Line>'.repeat(size / 70)}</Order>`,
};
const flows = tab(
  rawIn('/orders', 'in'),
  dispatch('in', [rule('all')], [['orders']]),
  route('orders', 'end'),
  result('end'),
);

async function measure(body) {
  const red = await NodeRed.start({ flows });
  const file = (name) => `/proc/${red.process.pid}/${name}`;
  const peak = () => Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(file('status'), 'utf8'))[1]) / 1024;
  // User and system time, in hundredths of a second.
  const ticks = () =>
    fs
      .readFileSync(file('stat'), 'utf8')
      .split(' ')
      .slice(13, 15)
      .reduce((sum, part) => sum + Number(part), 0);
  async function complete(order, count) {
    await red.post('/orders', order, { 'content-type': 'text/plain' });
    while ((await red.get('summary')).operations.completed < count) await sleep(25);
  }
  try {
    await complete('{}', 2);
    const before = { peak: peak(), ticks: ticks() };
    await complete(body, 4);
    return { 'processor ms': (ticks() - before.ticks) * 10, 'added peak MiB': Math.round(peak() - before.peak) };
  } finally {
    await red.stop();
  }
}

async function main() {
  const rows = {};
  for (const [format, make] of Object.entries(LINES)) {
    for (const size of [1.5e6, 15e6]) rows[`${format}, ${size / 1e6} MB`] = await measure(make(size));
  }
  console.table(rows);
}

void main();
