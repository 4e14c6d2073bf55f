const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../node-red/node-red');
const { until } = require('../wait');

const example = (name, folder = root) =>
  JSON.parse(fs.readFileSync(path.join(folder, 'examples', `${name}.json`), 'utf8'));

/** Sends the sample messages to a Node-RED that runs the web shop, and checks what becomes of each. */
async function checkWebShop(red) {
  const order = (id, customer) => ({ type: 'order', id, customer });
  for (const message of [
    order('4711', 'C-100'),
    order('4712', 'C-100'),
    order('4713', 'nobody'),
    { type: 'complaint', id: '9' },
    { type: 'hello' },
  ]) {
    assert.equal((await red.post('/webshop', message)).status, 202);
  }
  await until(async () => (await red.get('summary')).operations.completed === 9, 'the web shop’s operations to end');
  const { items } = await red.get('operations');
  assert.deepEqual(
    items
      .filter(({ parent }) => parent)
      .reverse()
      .map(({ routeName, key, status, attempts }) => [routeName, key, status, attempts]),
    [
      ['Orders', '4711', 'completed', 1],
      ['Orders', '4712', 'completed', 2],
      ['Orders', '4713', 'clarification', 1],
      ['Complaints', '9', 'completed', 1],
      ['Other messages', null, 'completed', 1],
    ],
  );
}

module.exports = { checkWebShop, example };
