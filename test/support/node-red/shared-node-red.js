// One Node-RED and one target for a whole suite. Each test deploys its own flows and sees only its own operations.
const { startTarget } = require('../servers/target');
const { until } = require('../wait');
const { NodeRed } = require('./node-red');

const WAITING = ['queued', 'running', 'retrying'];

function shareNodeRed(options) {
  let seen = 0;
  const world = {
    /** This test's operations, oldest first. */
    async operations(filter = '') {
      const { items } = await world.red.get(`operations?limit=500&${filter}`);
      return items.filter(({ id }) => id > seen).reverse();
    },
    /** Waits until the route has `count` operations and none waits, and returns them in detail. */
    async ended(route, count = 1) {
      const found = await until(async () => {
        const operations = await world.operations(`route=${route}`);
        if (operations.length === count && !operations.some(({ status }) => WAITING.includes(status)))
          return operations;
        throw new Error(JSON.stringify(operations));
      }, `${count} operations of ${route} to end`);
      return Promise.all(found.map(({ id }) => world.red.get(`operations/${id}`)));
    },
    caseOf: (operation) => world.red.get(`cases/${operation.case}`),
  };

  before(async () => {
    world.target = await startTarget();
    world.red = await NodeRed.start(options);
  });
  beforeEach(async () => {
    world.target.calls.length = 0;
    world.target.answer = () => 200;
    seen = (await world.red.get('operations?limit=1')).items[0]?.id ?? 0;
  });
  after(async () => {
    await world.red?.stop();
    world.target.close();
  });
  return world;
}

module.exports = { shareNodeRed };
