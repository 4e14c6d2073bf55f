// A proxy answers 502 while 10,000 orders wait. DISPATCH_OUTAGE_SECONDS says for how long, with default delays.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { numbered, withConnections } = require('../support/flows/connection-flows');
const { call: httpRequest, result } = require('../support/flows/flows');
const { until } = require('../support/wait');

const SECONDS = Number(process.env.DISPATCH_OUTAGE_SECONDS ?? 0);
const ORDERS = 10_000;
const CONCURRENCY = 10;

withConnections(
  'A proxy’s 502',
  (world) => {
    for (const [name, answersProbe, nodes] of [
      ['a call', false, () => [world.connection(), world.callNode('erp')]],
      ['a call whose probe the proxy answers itself', true, () => [world.connection(), world.callNode('erp')]],
      ['HTTP Request', false, () => [httpRequest('erp', `${world.target.url}/erp`, 'end'), result('end')]],
    ]) {
      it(`makes no more cases than \`concurrency\` behind ${name}`, async function () {
        this.timeout((SECONDS + 240) * 1000);
        let isDown = true;
        world.target.answer = (_, { url }) => (isDown && !(answersProbe && url === '/') ? 502 : 200);
        await world.deploy(world.orders('erp', SECONDS && { retryDelay: '' }), nodes());
        for (let from = 0; from < ORDERS; from += 1000) await world.send(numbered(1000, (id) => ({ id: from + id })));
        await until(async () => (await world.card(world.route)).outage);
        const before = world.target.calls.length;
        await sleep(SECONDS * 1000);
        await until(() => world.target.calls.length >= before + 10);
        isDown = false;
        const { counts } = await until(
          async () => {
            const card = await world.card(world.route);
            return card.backlog === 0 && card;
          },
          'the backlog to clear',
          200_000,
        );
        assert.ok(counts.clarification <= CONCURRENCY, `${counts.clarification} cases`);
        assert.equal(counts.completed, ORDERS - counts.clarification);
        assert.equal(world.sentTo('/erp').filter(({ status }) => status === 200).length, counts.completed);
      });
    }
  },
  'SQLite',
);
