// A Node-RED that takes orders at /orders and books them with a target, for tests that then do it harm.
const assert = require('node:assert/strict');
const path = require('node:path');
const { call, node, rawIn, result, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

const KEY = { t: 'set', p: 'headers', pt: 'msg', to: '{"idempotency-key": dispatch.idempotencyKey}', tot: 'jsonata' };

/** From the node `book` to the target and the result. */
const booking = (url) => [node('book', 'change', { rules: [KEY], to: 'erp' }), call('erp', url, 'end'), result('end')];

/** Writes the status of the route `orders` to the log, as the editor would show it. */
const statusLog = [
  node('watch', 'status', { scope: ['orders'], to: 'print' }),
  node('print', 'function', { func: 'node.log(`shows ${msg.status.text}`)', outputs: 0, wires: [] }),
];

/** Gives each test of the suite a target. `shop.open` starts its Node-RED. */
function useShop() {
  const shop = {
    flows: (properties, between = []) =>
      tab(
        rawIn('/orders', 'orders'),
        route('orders', between[0]?.id ?? 'book', { key: 'id', ...properties }),
        between,
        booking(shop.erp.url),
        statusLog,
      ),
    async open(options) {
      shop.red = await NodeRed.start({ flows: shop.flows(), ...options });
      shop.file = options?.env?.DISPATCH_DATABASE ?? path.join(shop.red.userDir, 'dispatch.sqlite');
      return shop.red;
    },
    post: (id, more) => shop.red.post('/orders', { id, ...more }),
    async order(...ids) {
      for (const id of ids) assert.equal((await shop.post(id)).status, 202);
    },
    /** Sends an order until it is taken, as a sender does. */
    insist: (id) => until(async () => (await shop.post(id)).status === 202, `order ${id} to be taken`),
    async refuses(id) {
      const { status, headers, body } = await shop.post(id);
      assert.deepEqual([status, headers.get('retry-after'), body.code], [503, '5', 'unavailable']);
    },
    logs: (pattern) =>
      until(() => {
        if (pattern.test(shop.red.log)) return true;
        throw new Error(shop.red.log);
      }, `${pattern} in the log`),
    /** Waits until the store has these counts. */
    reaches: (counts) =>
      until(async () => {
        const found = (await shop.red.get('summary')).operations;
        if (Object.entries(counts).every(([status, count]) => found[status] === count)) return true;
        throw new Error(JSON.stringify(found));
      }, JSON.stringify(counts)),
    automate: async (on) => assert.equal((await shop.red.api('PUT', 'routes/orders/automation', { on })).status, 200),
    called: () => shop.erp.calls.map(({ body }) => body.id).sort((a, b) => a - b),
  };
  beforeEach(async () => (shop.erp = await startTarget()));
  afterEach(async () => {
    await shop.red?.stop();
    shop.erp.close();
  });
  return shop;
}

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

module.exports = { booking, range, useShop };
