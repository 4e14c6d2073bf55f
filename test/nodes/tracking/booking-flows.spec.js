// DISPATCH_RANDOM_FLOWS sets the number of flows, and DISPATCH_SEED picks other ones.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { tracedWorld } = require('../../support/flows/traced-flows');
const { startTarget } = require('../../support/servers/target');
const { build, Erp, flows, itemsOf, script } = require('./booking-flows');

const COUNT = Number(process.env.DISPATCH_RANDOM_FLOWS ?? 80);
const SEED = Number(process.env.DISPATCH_SEED ?? 1);
const FLOWS_AT_ONCE = 20;
const ORDERS = ['A', 'B', 'C', 'D', 'E', 'F'];

describe('Random flows that book orders', () => {
  const world = tracedWorld();
  let samples;
  let chat;
  before(async () => {
    const scripts = fc.array(script, { minLength: ORDERS.length, maxLength: ORDERS.length });
    samples = await fc.sample(fc.record({ flow: flows, scripts }), { seed: SEED, numRuns: COUNT });
    chat = await startTarget();
  });
  after(() => chat.close());

  for (let start = 0; start < COUNT; start += FLOWS_AT_ONCE) {
    it(`are completed exactly where the target has all of the order (from flow ${start + 1})`, async () => {
      const group = samples
        .slice(start, start + FLOWS_AT_ONCE)
        .map((sample, index) => ({ ...sample, name: `f${start + index}` }));
      const erp = new Erp(
        new Map(
          group.flatMap(({ name, scripts }) => ORDERS.map((order, index) => [`${name} ${order}`, [...scripts[index]]])),
        ),
      );
      world.target.answer = (body, call) => erp.answer(body, call);
      await world.red.deploy(group.flatMap(({ name, flow }) => build(name, flow, world.target.url, chat.url)));
      await Promise.all(
        group.map(({ name }) =>
          world.red.post(
            `/${name}`,
            ORDERS.map((key) => ({ key })),
          ),
        ),
      );

      const statuses = new Set();
      for (const { name, flow, scripts } of group) {
        for (const { key, status, attemptLog } of await world.ended(`${name}route`, ORDERS.length)) {
          const booked = erp.booked.get(`${name} ${key}`) ?? new Map();
          const causes = attemptLog.map(({ outcome, error }) => `${outcome} ${error?.message}`);
          const about = JSON.stringify([name, key, flow, scripts[ORDERS.indexOf(key)], [...booked], causes]);
          assert.equal(status, itemsOf(flow).every((item) => booked.has(item)) ? 'completed' : 'clarification', about);
          assert.ok(
            [...booked.values()].every((times) => times === 1),
            about,
          );
          statuses.add(status);
        }
      }
      assert.equal(statuses.size, 2);
    });
  }
});
