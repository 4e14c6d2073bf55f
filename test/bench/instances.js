// How fast one, two and three Node-RED processes drain a backlog on one PostgreSQL: node test/bench/instances.js
const assert = require('node:assert/strict');
const os = require('node:os');
const { setTimeout: sleep } = require('node:timers/promises');
const { tab } = require('../support/flows/flows');
const { routeAt, signedRoute, startInstances, stopInstances } = require('../support/node-red/instances');
const { startTarget } = require('../support/servers/target');
const { emptySchema } = require('../support/store/postgres');
const { until } = require('../support/wait');

const ROUNDS = 3;

/** `perInstance` is how many calls the target serves at once for each instance, as a pool of connections would. */
const WORKLOADS = [
  { id: 'pooled', delay: 400, perInstance: 10, concurrency: 30, records: 750 },
  { id: 'shared', delay: 400, perInstance: Infinity, concurrency: 30, records: 300 },
  { id: 'wide', delay: 400, perInstance: Infinity, concurrency: 90, records: 900 },
  { id: 'instant', delay: 0, perInstance: Infinity, concurrency: 90, records: 2000 },
];

function slowAnswers({ delay, perInstance }) {
  const ends = new Map();
  return async ({ by }) => {
    const earlier = ends.get(by) ?? [];
    const end = Math.max(Date.now(), earlier.at(-perInstance) ?? 0) + delay;
    earlier.push(end);
    ends.set(by, earlier);
    if (delay > 0) await sleep(Math.max(0, end - Date.now()));
    return { body: {} };
  };
}

/** Operations a second, from switching automation on until the last one is stored as completed. */
async function drain(instance, target, workload) {
  const { id, records } = workload;
  const automation = (on) => instance.api('PUT', `routes/${id}/automation`, { on });
  await automation(false);
  const items = Array.from({ length: records }, (_, number) => ({ number, note: 'x'.repeat(1000) }));
  assert.equal((await instance.post(`/${id}`, { items })).status, 202);
  Object.assign(target, { calls: [], answer: slowAnswers(workload) });
  const start = performance.now();
  await automation(true);
  await until(() => target.calls.length >= records, 'the calls', 300_000);
  await until(async () => (await routeAt(instance, id)).backlog === 0);
  const seconds = (performance.now() - start) / 1000;
  assert.equal(new Set(target.booked().map(({ number }) => number)).size, records);
  assert.equal(target.calls.length, records);
  return records / seconds;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function main() {
  const store = await emptySchema();
  const target = await startTarget();
  const flows = tab(
    WORKLOADS.flatMap(({ id, concurrency }) =>
      signedRoute(id, target, { each: 'items[*]', key: 'number', concurrency }),
    ),
  );
  const all = await startInstances(store.location, [flows, flows, flows]);
  const rates = WORKLOADS.map(() => [[], [], []]);
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const count of [1, 2, 3]) {
        await Promise.all(all.map((instance, number) => instance.deploy(number < count ? flows : tab())));
        await until(() => routeAt(all[0], WORKLOADS[0].id));
        for (const [index, workload] of WORKLOADS.entries()) {
          rates[index][count - 1].push(await drain(all[0], target, workload));
        }
      }
    }
  } finally {
    await stopInstances(all);
    target.close();
    await store.remove();
  }

  console.log(`Operations a second, median of ${ROUNDS}. ${os.availableParallelism()} ${os.arch()} cores,`);
  console.log(`load ${os.loadavg()[1].toFixed(1)}, Node.js ${process.versions.node}.`);
  console.table(
    WORKLOADS.map(({ delay, perInstance, concurrency }, index) => {
      const medians = rates[index].map(median);
      const [one, two, three] = medians.map((rate) => `${rate.toFixed(0)} (${(rate / medians[0]).toFixed(1)}×)`);
      return { 'target, ms': delay, 'calls per instance': perInstance, concurrency, one, two, three };
    }),
  );
}

void main();
