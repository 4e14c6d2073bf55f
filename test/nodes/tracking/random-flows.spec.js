// DISPATCH_RANDOM_FLOWS sets the number of flows for each version of Node-RED, and DISPATCH_SEED picks other ones.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const fc = require('fast-check');
const { onEachNodeRed, outcomes } = require('../../support/flows/traced-flows');
const { build, callsOf, flows } = require('./random-flows');

const COUNT = Number(process.env.DISPATCH_RANDOM_FLOWS ?? 60);
const SEED = Number(process.env.DISPATCH_SEED ?? 1);
const FLOWS_AT_ONCE = 20;

onEachNodeRed('Random flows of core nodes', (world, version) => {
  let samples;
  before(async () => {
    const arbitrary = fc.record({ blocks: flows, failAt: fc.nat(), refuseAt: fc.nat() });
    samples = (await fc.sample(arbitrary, { seed: SEED, numRuns: 2 * COUNT })).filter(
      (_, index) => index % 2 === (version === '5' ? 0 : 1),
    );
    assert.equal(samples.length, COUNT);
  });

  for (let start = 0; start < COUNT; start += FLOWS_AT_ONCE) {
    it(`complete after their last call, and never with a failed one (from flow ${start + 1})`, async () => {
      const group = new Map(
        samples.slice(start, start + FLOWS_AT_ONCE).map((sample, index) => [`f${start + index}`, sample]),
      );
      /** The times at which the target has answered, by flow and key. */
      const answered = new Map();
      const asked = new Map();
      world.target.answer = async (_, { url }) => {
        const [, name, key, wait] = url.split('/');
        const { blocks, failAt, refuseAt } = group.get(name);
        const id = `${name} ${key}`;
        const index = asked.get(id) ?? 0;
        asked.set(id, index + 1);
        await sleep(Number(wait));
        answered.set(id, [...(answered.get(id) ?? []), Date.now()]);
        if (key === 'failed' && index === failAt % callsOf(blocks)) return 500;
        return key === 'refused' && index === refuseAt % callsOf(blocks) ? 422 : 200;
      };
      await world.red.deploy([...group].flatMap(([name, { blocks }]) => build(name, blocks, world.target.url)));
      const records = ['first', 'failed', 'second', 'refused'].map((key) => ({ key }));
      await Promise.all([...group.keys()].map((name) => world.red.post(`/${name}`, records)));

      for (const [name, { blocks }] of group) {
        for (const operation of await world.ended(`${name}route`, records.length)) {
          const {
            key,
            status,
            attemptLog: [attempt],
          } = operation;
          const about = `${name} ${key}: ${JSON.stringify(blocks)} ${JSON.stringify(attempt)}`;
          const times = answered.get(`${name} ${key}`);
          const expected = { failed: 'retry', refused: 'clarify' }[key] ?? 'completed';
          assert.deepEqual([outcomes(operation), attempt.late], [[expected], null], about);
          assert.ok(Date.parse(attempt.endedAt) >= Math.max(...times), about);
          assert.equal(attempt.calls.length, times.length, about);
          if (expected === 'completed') assert.deepEqual([status, times.length], ['completed', callsOf(blocks)], about);
          else
            assert.deepEqual([status, attempt.reply?.status], ['clarification', key === 'failed' ? 500 : 422], about);
        }
      }
    });
  }
});
