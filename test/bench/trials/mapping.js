// CPU microseconds a record in a real Node-RED: a map of 30 fields with 20 lines, and the same as JSONata in a Change node.
const assert = require('node:assert/strict');
const { node, tab } = require('../../support/flows/flows');
const { embed } = require('../embedded');
const { cpuEach, interleave } = require('../measure');
const { times } = require('../workload');

const ADDRESS = ['name', 'street', 'zip', 'city', 'country'];
const address = (city) => ({ name: 'Ada Byron', street: 'Domkloster 4', zip: '50667', city, country: 'DE' });
const order = (id) => ({
  id,
  name: `#${id}`,
  email: 'ada@example.com',
  currency: 'EUR',
  created_at: '2026-03-04T10:30:00Z',
  total_price: '498.00',
  total_tax: '79.51',
  customer: { id: 7, first_name: 'Ada', last_name: 'Byron' },
  billing: address('Köln'),
  shipping: address('Bonn'),
  items: times(20, (line) => ({
    id: line,
    sku: `SKU-${line}`,
    title: 'Green tea',
    variant: '250 g',
    vendor: 'Leaf',
    quantity: 2,
    grams: 250,
    taxable: true,
    price: `${line + 1}.45`,
    discount: '0.50',
  })),
});

/** Each is a field of the map, and its JSONata. */
const copy = (to, from) => [{ to, from }, from];
const amount = (to, from) => [{ to, from, as: 'number' }, `$number(${from})`];
const HEAD = [
  ...['id', 'name', 'email', 'currency'].map((name) => copy(`order_${name}`, name)),
  copy('customer', 'customer.id'),
  amount('total', 'total_price'),
  amount('tax', 'total_tax'),
  [{ to: 'channel', value: 'web' }, '"web"'],
  [
    { to: 'contact', value: '{{customer.first_name}} {{customer.last_name}}' },
    'customer.first_name & " " & customer.last_name',
  ],
  [
    { to: 'date', from: 'created_at', as: 'date', pattern: 'DD.MM.YYYY' },
    '$fromMillis($toMillis(created_at), "[D01].[M01].[Y]")',
  ],
  ...['billing', 'shipping'].flatMap((kind) => ADDRESS.map((name) => copy(`${kind}_${name}`, `${kind}.${name}`))),
];
const LINE = [
  ...['id', 'sku', 'title', 'variant', 'vendor', 'quantity', 'grams', 'taxable'].map((name) =>
    copy(`line_${name}`, name),
  ),
  amount('price', 'price'),
  amount('discount', 'discount'),
];

const members = (pairs) => pairs.map(([{ to }, expression]) => `"${to}": ${expression}`).join(', ');
const fields = [
  ...HEAD.map(([field]) => field),
  ...LINE.map(([field]) => ({ ...field, to: `lines[*].${field.to}`, from: `items[*].${field.from}` })),
];
const jsonata = `payload.{${members(HEAD)}, "lines": [items.{${members(LINE)}}]}`;

async function mapping() {
  const red = await embed(
    tab(
      node('map', 'dispatch-map', { fields, to: 'sink' }),
      node('change', 'change', {
        rules: [{ t: 'set', p: 'payload', pt: 'msg', to: jsonata, tot: 'jsonata' }],
        to: 'sink',
      }),
      node('sink', 'bench-sink'),
    ),
  );
  const orders = times(10, order);
  /** Feeds ten records at a time, and returns the last result. */
  async function feed(id, count) {
    let last;
    for (let sent = 0; sent < count; sent += orders.length) {
      last = await new Promise((resolve) => {
        let left = orders.length;
        red.node('sink').seen = (msg) => --left === 0 && resolve(msg.payload);
        for (const payload of orders) red.node(id).receive({ _msgid: 'bench', payload });
      });
    }
    return JSON.stringify(last);
  }
  assert.equal(fields.length, 30);
  assert.equal(await feed('map', 3000), await feed('change', 500));
  const round = (id, count) => () => cpuEach(count, () => feed(id, count));
  return interleave({ map: round('map', 3000), change: round('change', 500) }, 7);
}

module.exports = { mapping };
